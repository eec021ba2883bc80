"""The words of the forms that the settings' own declarations have no place for."""

import re
from collections.abc import Mapping

from operator_app.connectors.hub.settings import HubSettings
from operator_app.core.settings.root import AnyChannelSettings
from operator_app.ui.text import later, tr, translate

# By the field's name, or by "" for any field.
CHOICES = {
    "": {
        "string": later("Text"),
        "bytes": later("Bytes"),
        "uuid": "UUID",
        "json": "JSON",
        "xml": "XML",
        "ignore": later("Ignored"),
    },
    "kind": {
        "hub": later("Hub"),
        "kafka": "Kafka",
        "records": later("Built-in store"),
        "1c": later("1C:Enterprise"),
        "sql": later("SQL database"),
    },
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
    "auth": {
        "client_credentials": later("OAuth 2.0: client id and secret"),
        "basic": later("HTTP Basic: user and password"),
        "token": later("A fixed token"),
    },
    "format": {"envelope": later("Envelopes"), "raw": later("Raw messages")},
    "sasl": {
        "none": later("No"),
        **{name: name for name in ("PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512")},
    },
    "order_by": {"partition": later("Partition"), "key": later("Key")},
    "reference": {
        "default": later("By default"),
        "link": later("Found through the ID map or the same GUID"),
        "keep": later("Kept as they come"),
        "fixed": later("Replaced with a fixed id"),
        "empty": later("Left empty"),
    },
    "language": {"system": later("As the system"), "en": "English", "ru": "Русский"},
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
    return translate(CHOICES.get(field, CHOICES[""]).get(value, value))


def address_of(channel: AnyChannelSettings) -> str:
    return channel.url if isinstance(channel, HubSettings) else channel.brokers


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
