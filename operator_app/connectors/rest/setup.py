"""Works a polled resource out from a sample of its list, for the wizard and the mapping editor."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from decimal import Decimal
from typing import Any
from urllib.parse import urlsplit

from operator_app.connectors.rest import causes, samples
from operator_app.connectors.rest.paging import Walk
from operator_app.connectors.rest.paths import as_text
from operator_app.connectors.rest.polling import position_of
from operator_app.connectors.rest.resource import Resource, reports_in_webhook
from operator_app.connectors.rest.service import Service
from operator_app.connectors.rest.settings import RestSettings
from operator_app.core.languages import later
from operator_app.core.mapping.paths import Data
from operator_app.core.settings.root import Settings, from_tables, merged
from operator_app.core.setup import (
    SECRET,
    Answers,
    Choice,
    FieldInfo,
    Option,
    Pages,
    Question,
    SystemSetup,
    Tables,
    ValueKind,
)
from operator_app.core.values import is_lines
from operator_app.host.secrets import Secrets
from operator_app.store import Store

_KINDS: dict[type, ValueKind] = {str: "text", bool: "boolean", int: "number", Decimal: "number"}
_IDS = ("id", "uuid", "guid")
_DEPTH = 3  # to which a reply is searched for its list and its next page


class RestSetup(SystemSetup):
    short_name = later("Service")
    node_name = "service"
    advice = later(
        "The address that answers with a list of objects in JSON. With no user, the secret goes "
        "as a bearer token. Webhooks and writing are added afterwards, in the settings."
    )
    can_be_written = can_skip_load = False
    questions = (
        Question("address", later("Address"), "https://api.example/v1/orders"),
        Question("user", later("User"), later("if the service asks for one")),
        Question(SECRET, later("Token or password")),
    )

    def __init__(self, store: Store, secrets: Secrets) -> None:
        self._store, self._secrets = store, secrets

    def connect(self, answers: Answers) -> Tables:
        address, user = answers["address"], answers.get("user", "")
        place, mark, query = (address if "://" in address else f"https://{address}").partition("?")
        name = urlsplit(place).path.rstrip("/").rpartition("/")[2]
        url, path = place[: place.rindex(name)], place[place.rindex(name) :] + mark + query
        type = name.partition(".")[0] or "objects"
        poll = {"path": path or "?"}
        auth = "basic" if user else "bearer" if answers.get(SECRET) else "none"
        system = {"url": url, "auth": auth, "user": user, "resources": {type: {"poll": poll}}}
        settings = from_tables({"system": {"kind": "rest", **system}})
        with closing(self._service(settings)) as service:
            found = dict(_walked(self._walk(service, type).fetch().document))
        lists = [it for it, value in found.items() if value and is_lines(value)]
        if not lists:
            raise causes.NO_LIST()
        poll["items"] = max(lists, key=lambda it: len(found[it]))
        links = (it for it, value in found.items() if "next" in it.lower() and _is_link(value))
        poll["next"] = next(links, "")
        return system

    def options(self, settings: Settings) -> list[Option]:
        [type] = _own(settings).resources
        with closing(self._service(settings)) as service:
            walk = self._walk(service, type)
            items = walk.next_page()
        texts = (
            {name: {as_text(it.get(name)) for it in items} for name in items[0]} if items else {}
        )
        ids = [name for name, seen in texts.items() if len(seen - {""}) == len(items)]
        ids.sort(key=lambda it: (it.lower() not in _IDS, not it.lower().endswith(_IDS)))
        paging = [
            Choice("page_param page", later("By number: page=1, 2, 3")),
            Choice("offset_param offset", later("By offset: offset=0, 100, 200")),
        ]
        is_named = _own(settings).resources[type].poll.next or not walk.is_finished
        paging.insert(0 if is_named else 2, Choice("", later("As the reply says, or one page")))
        return [
            Option(
                "id",
                later("Field of the id"),
                later("It must tell an object from all others, and never change."),
                [Choice(it, "{name}", {"name": it}) for it in ids or ["id"]],
            ),
            Option(
                "pages",
                later("Pages"),
                later("The trial counts the objects: see that it finds them all."),
                paging,
            ),
        ]

    def with_options(self, settings: Settings, tables: Tables, chosen: Answers) -> Tables:
        [type], (key, _, name) = _own(settings).resources, chosen["pages"].partition(" ")
        resource = {"id": [chosen["id"]], "poll": {"next": "", key: name} if key else {}}
        return merged(tables, {"system": {"resources": {type: resource}}})

    def collections(self, settings: Settings) -> list[str]:
        return [*_own(settings).resources]

    def fields(self, settings: Settings, collection: str) -> list[FieldInfo]:
        with closing(self.objects(settings, collection, True)) as pages:
            return _fields_of([*next(pages, {}).values()])

    def objects(self, settings: Settings, collection: str, few: bool) -> Pages:
        resource = Resource.of(_own(settings), collection)
        if not resource.settings.poll.path:
            if (webhook := samples.last(self._store, collection)) and webhook.body:
                document = resource.decode(webhook.body, webhook.content_type)
                yield {
                    it.id: it.data for it in reports_in_webhook(resource, document)[0] if it.data
                }
            return
        with closing(self._service(settings)) as service:
            walk = self._walk(service, collection)
            while not walk.is_finished:
                yield {resource.id_of(it): resource.data_of(it) for it in walk.next_page()}

    def is_loading(self) -> bool:
        resources = _own(self._store.notes.settings()).resources.items()
        polled = (Resource(type, it) for type, it in resources if it.poll.path)
        return any(position_of(self._store, it).ended is None for it in polled)

    def _service(self, settings: Settings) -> Service:
        return Service(_own(settings), self._store.home, self._secrets)

    def _walk(self, service: Service, type: str) -> Walk:
        return Walk(service, Resource.of(service.settings, type), self._store.clock.now(), None, "")


def _own(settings: Settings) -> RestSettings:
    assert isinstance(settings.system, RestSettings)
    return settings.system


def _is_link(value: Any) -> bool:
    return isinstance(value, str) and value.startswith(("http://", "https://", "/", "?"))


def _walked(value: Any, steps: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    yield ".".join(steps), value
    if isinstance(value, dict) and len(steps) < _DEPTH:
        for name, inner in value.items():
            yield from _walked(inner, (*steps, name))


def _fields_of(rows: Sequence[Data], may_have_lines: bool = True) -> list[FieldInfo]:
    fields = []
    for name in dict.fromkeys(name for row in rows for name in row if "." not in name):
        values = [row[name] for row in rows if row.get(name) is not None]
        kinds = {_KINDS.get(type(it), "other") for it in values}
        if may_have_lines and any(values) and all(map(is_lines, values)):
            columns = _fields_of([line for lines in values for line in lines], False)
            fields.append(FieldInfo(name, "lines", columns=(*columns,)))
        elif values and all(isinstance(it, dict) and "$id" in it for it in values):
            fields.append(FieldInfo(name, "reference", values[0]["$type"]))
        else:
            fields.append(FieldInfo(name, kinds.pop() if len(kinds) == 1 else "other"))
    return fields
