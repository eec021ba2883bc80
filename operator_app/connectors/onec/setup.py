"""Shows a 1C base's types, objects, plans and ready mappings to the wizard and the editor."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from msgspec.structs import replace

from operator_app.connectors.onec import full_load, plan
from operator_app.connectors.onec.lookup import Lookup
from operator_app.connectors.onec.paging import Pager
from operator_app.connectors.onec.presets import TITLES, Model, Preset
from operator_app.connectors.onec.registers import Tracker, attached_fields
from operator_app.connectors.onec.service import Service
from operator_app.connectors.onec.settings import POLL_INTERVAL, OneCSettings
from operator_app.connectors.onec.shapes import Field, FieldKind
from operator_app.connectors.onec.virtual_table import VirtualTable, described
from operator_app.core import codec
from operator_app.core.hosts import is_loopback
from operator_app.core.languages import later
from operator_app.core.mapping.paths import Data
from operator_app.core.problems import Trouble
from operator_app.core.references import Ref
from operator_app.core.settings.root import Settings, merged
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
from operator_app.host.home import Home
from operator_app.host.secrets import Secrets
from operator_app.store import Store
from operator_app.store.notes import SYSTEM, positions_of

SAMPLE_PAGE = 30
MODELS_TRIED = 10

_KINDS: dict[FieldKind, ValueKind] = {
    FieldKind.INTEGER: "number",
    FieldKind.NUMBER: "number",
    FieldKind.BOOLEAN: "boolean",
    FieldKind.DATE: "date",
    FieldKind.REFERENCE: "reference",
    FieldKind.ROWS: "lines",
    FieldKind.COMPOSITE: "other",
    FieldKind.RECORD: "other",
}


def _plain_host(answers: Answers) -> str:
    """The host, if the password would cross the network to it unencrypted."""
    with suppress(ValueError):
        parts = urlsplit(answers.get("address", ""))
        if parts.scheme == "http" and parts.hostname and not is_loopback(parts.hostname):
            return parts.hostname
    return ""


class OneCSetup(SystemSetup):
    short_name = later("1C")
    node_name = "erp"
    advice = later(
        "The base must be published on a web server with the standard OData interface, and that "
        "interface must list the objects to exchange."
    )
    questions = (
        Question("address", later("Address"), "https://server/base"),
        Question("user", later("User")),
        Question(SECRET, later("Password")),
        Question(
            "plain",
            later("Allow the password to travel unencrypted"),
            is_switch=True,
            is_shown=lambda answers: bool(_plain_host(answers)),
        ),
    )

    def __init__(self, store: Store, secrets: Secrets) -> None:
        self._store, self._secrets = store, secrets
        self._base: Service | None = None  # keeps the schema, and makes no calls itself
        self._presets: dict[str, Tables] = {}  # by their choices' values

    def connect(self, answers: Answers) -> Tables:
        # As copied from the web client, an address ends in a language and a link.
        url = re.sub(r"/(ru|en)(_[A-Z]{2})?/?([?#].*)?$", "", answers["address"])
        return {
            "url": url if "://" in url else f"https://{url}",
            "user": answers.get("user", ""),
            "plain_http_host": _plain_host(answers) if answers.get("plain") else "",
        }

    def options(self, settings: Settings) -> list[Option]:
        # No node is the default: reading one that another exchange uses would rob it of changes.
        nodes, ready = [Choice("", later("Compare versions every 5 minutes"))], []
        with self._service(settings) as service:
            for name in service.schema().plans:
                with suppress(Trouble):  # the user may have no right to another exchange's plan
                    for node in plan.nodes_of(service, name):
                        words = later("Plan {plan}, node {node}")
                        params = {"plan": name, "node": f"{node.name} ({node.code})"}
                        nodes += [Choice(f"{name}/{node.id}", words, params)] * (not node.is_own)
            for name, title in TITLES.items():
                for model, tables in _fitted(Preset(service, name)):
                    self._presets[f"{name}/{model.id}"] = tables
                    words = later("{preset}; orders like No. {number}")
                    params = {"preset": title, "number": model.number}
                    ready.append(Choice(f"{name}/{model.id}", words, params))
        about = later("New orders get that order's organisation, warehouse and kind of price.")
        if not ready:
            about = later(
                "The one for Trade Management 11 needs a posted order with a kind of price, "
                "and the published products, counterparties, VAT rates, prices and stock."
            )
        return [
            Option(
                "preset",
                later("Ready mapping"),
                about,
                [*ready, Choice("", later("Not used"))],
                is_for_storage=True,
            ),
            Option(
                "node",
                later("Finding changes"),
                later("A plan's node is quicker. Choose one only if no other exchange reads it."),
                nodes,
            ),
        ]

    def with_options(self, settings: Settings, tables: Tables, chosen: Answers) -> Tables:
        name, _, node = chosen.get("node", "").partition("/")
        tables = merged(tables, {"system": {"exchange_plan": name, "exchange_node": node}})
        return merged(tables, self._presets.get(chosen.get("preset", ""), {}))

    def with_types(
        self, settings: Settings, tables: Tables, types: Sequence[str], is_new: bool
    ) -> Tables:
        own = _own(settings)
        if not is_new:  # with no list, it sends every type already
            listed = [*own.types, *(it for it in types if not own.sends(it))]
            return merged(tables, {"system": {"types": listed}})
        with self._service(settings) as service:
            registers = {
                name: tables["system"]["registers"][name]
                for name, it in own.registers.items()
                if (VirtualTable(service, it).owner or name) in types
            }
        system = {"types": [it for it in types if it not in registers], "registers": registers}
        interval = own.poll_interval or (0 if own.exchange_plan else POLL_INTERVAL)
        return tables | {"system": tables["system"] | system | {"poll_interval": interval}}

    def collections(self, settings: Settings) -> list[str]:
        with self._service(settings) as service:
            return sorted(service.schema().types)

    def fields(self, settings: Settings, collection: str) -> list[FieldInfo]:
        with self._service(settings) as service:
            return [*map(_info, described(service, collection).shape.fields)]

    def objects(self, settings: Settings, collection: str, few: bool) -> Pages:
        with self._service(settings) as service, self._registers_read(service, collection):
            if few:
                service.settings = replace(service.settings, page_size=SAMPLE_PAGE)
            entity = service.entity(collection)
            for rows in Pager(service, entity):
                yield {entity.id_of(it): codec.decode(service.content(entity, it)) for it in rows}

    def read(self, settings: Settings, refs: Collection[Ref]) -> dict[Ref, Data]:
        with self._service(settings) as service:
            found = Lookup(service).read(it for it in refs if it[0] in service.schema().types)
        return {ref: codec.decode(it) for ref, it in found.items() if isinstance(it, bytes)}

    def start_load(self, types: Sequence[str]) -> None:
        self._store.notes.put(positions_of(SYSTEM), full_load.asking_for(types))

    def is_loading(self) -> bool:
        loads = full_load.loads(self._store.notes.topic(positions_of(SYSTEM)))
        return not all(load.cursor.finished for load in loads)

    @contextmanager
    def _service(self, settings: Settings) -> Iterator[Service]:
        store = self._store
        self._base = self._base or Service(_own(settings), store.home, self._secrets, store.clock)
        with closing(self._base.with_own_connections()) as service:
            service.settings = _own(settings)
            yield service

    @contextmanager
    def _registers_read(self, service: Service, type: str) -> Iterator[None]:
        """Reads the type's prices and stock into a store of their own: the node's must not move."""
        registers = service.settings.registers.items()
        attached = [it for it in registers if VirtualTable(service, it[1]).owner == type]
        if not attached:
            yield
            return
        with TemporaryDirectory() as folder, closing(Store(Home.at(folder))) as scratch:
            for entry in attached:
                Tracker(service, scratch, *entry).begin()
            service.attached = partial(attached_fields, scratch, service.settings)
            yield


def _fitted(preset: Preset) -> Iterator[tuple[Model, Tables]]:
    """The latest orders that can serve as its model. None, in another configuration."""
    with suppress(Trouble):
        for model in preset.models()[:MODELS_TRIED]:
            with suppress(Trouble):
                yield model, preset.settings(model)


def _own(settings: Settings) -> OneCSettings:
    assert isinstance(settings.system, OneCSettings)
    return settings.system


def _info(field: Field) -> FieldInfo:
    inner = field.shape.fields if field.shape and field.kind is FieldKind.ROWS else []
    columns = tuple(_info(it) for it in inner if it.name != "LineNumber")
    return FieldInfo(field.name, _KINDS.get(field.kind, "text"), field.target, columns=columns)
