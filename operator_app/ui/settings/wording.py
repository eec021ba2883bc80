"""The words of the forms that the settings' own declarations have no place for."""

import re
from collections.abc import Mapping

from operator_app.core.registry import BY_KIND, CHANNELS, CONNECTORS
from operator_app.core.settings.root import AnyChannelSettings
from operator_app.ui.text import later, tr, translate

# A field's name, then a value.
_OWN_CHOICES: dict[str, Mapping[str, str]] = {
    "kind": {kind: connector.title for kind, connector in BY_KIND.items()},
    "direction": {
        "both": later("Send and receive"),
        "send": later("Only send"),
        "receive": later("Only receive"),
        "none": later("Not exchanged"),
    },
    "schedule": {
        "continuous": later("Continuously"),
        "interval": later("On an interval"),
        "manual": later("Only by “Run now”"),
    },
    "reference": {
        "default": later("By default"),
        "link": later("Found through the ID map or the same GUID"),
        "keep": later("Kept as they come"),
        "fixed": later("Replaced with a fixed id"),
        "empty": later("Left empty"),
    },
    "language": {"system": later("As the system"), "en": "English", "ru": "Русский"},
}
_ALL_CHOICES = [_OWN_CHOICES, *(connector.choices for connector in CONNECTORS)]
CHOICES = {
    field: {value: words for each in _ALL_CHOICES for value, words in each.get(field, {}).items()}
    for choices in _ALL_CHOICES
    for field in choices
}
# Of the sections that are declared without one.
TITLES = {
    "threads": later("Threads"),
    "retry": later("Retries"),
    "handlers": later("Handlers"),
}
# What varies in a rule of the settings: a key or a value in backquotes, or the schemes of a URL.
_VARIABLE = re.compile(r"`([^`]*)`|(\w+://(?: or \w+://)*)")
_MSGSPEC_WORDS = ("Expected `", "Invalid ", "Object ")
_UNKNOWN_KEY = "Object contains unknown field `"


def choice_name(field: str, value: str) -> str:
    return translate(CHOICES.get(field, {}).get(value, value))


def address_of(channel: AnyChannelSettings) -> str:
    return str(getattr(channel, CHANNELS[type(channel)].address, ""))


def pattern_of(rule: str) -> str:
    """The text under which a rule is translated: with {0}, {1}… for all that varies."""
    places = iter(range(len(rule)))
    return _VARIABLE.sub(lambda _: f"{{{next(places)}}}", rule)


def explain(reason: str, titles: Mapping[str, str]) -> tuple[str, str]:
    """Puts a validation error into the operator's words. Also gives the field that it is about."""
    rule, _, path = reason.partition(" - at `")
    if rule.startswith(_MSGSPEC_WORDS):
        field = re.split(r"[.\[`]", path.removeprefix("$."))[0]
        return field, tr("“{field}” is not filled in correctly", field=titles.get(field, field))
    found = _VARIABLE.findall(rule)
    keys = [key.partition(" = ")[0].removeprefix("channels.") for key, _ in found]
    values = [
        schemes.replace(" or ", ", ") or tr("“{text}”", text=titles.get(key, key))
        for key, (_, schemes) in zip(keys, found, strict=True)
    ]
    text = translate(pattern_of(rule)).format(*values)
    return next((key for key in keys if key in titles), ""), text[:1].upper() + text[1:]


def explain_file(reason: str) -> str:
    """The same for a file, where a setting goes by its key."""
    rule, _, path = reason.partition(" - at `")
    if rule.startswith(_UNKNOWN_KEY):
        rule = tr("There is no setting “{key}”", key=rule.removeprefix(_UNKNOWN_KEY)[:-1])
    elif not rule.startswith(_MSGSPEC_WORDS):
        _, rule = explain(rule, {})
    return "\n".join([rule, tr("In the file, see “{key}”.", key=path[:-1])]) if path else rule
