"""Reads every object of the types that the operator asks for, and resumes after a stop."""

from collections.abc import Collection, Iterator, Mapping
from uuid import uuid4

import msgspec
from msgspec import Struct

from operator_app.connectors.onec.causes import ONEC_LOAD_DONE, ONEC_NOT_PUBLISHED
from operator_app.connectors.onec.paging import Cursor, Pager
from operator_app.connectors.onec.registers import StoredTable
from operator_app.connectors.onec.service import Service
from operator_app.core import codec
from operator_app.core.system import Change, Pulled
from operator_app.store import Store

# Two positions a type, each with one writer, so that neither undoes what the other wrote.
_ASKED = "load asked/"  # by the operator
_READ = "load read/"  # by the engine

SECONDS_AT_A_TIME = 2.0  # then the node's changes, and the operator's wishes, get their turn


class Load(Struct, frozen=True):
    type: str
    request: str
    cursor: Cursor = Cursor()


_decode = msgspec.json.Decoder(Load).decode


def asking_for(types: Collection[str], positions: Mapping[str, str] = {}) -> dict[str, str | None]:
    """The positions that start these loads. One that `positions` show half read goes on."""
    read = {type: _decode(saved) for type in types if (saved := positions.get(_READ + type))}
    begun = {type: load.request for type, load in read.items() if not load.cursor.finished}
    return {_ASKED + type: begun.get(type) or uuid4().hex for type in types}


def stopping(positions: Mapping[str, str]) -> dict[str, str | None]:
    return {_ASKED + load.type: None for load in loads(positions) if not load.cursor.finished}


def loads(positions: Mapping[str, str]) -> list[Load]:
    """In the order of reading: what is referred to comes before what refers to it."""
    found = []
    for name, request in positions.items():
        if name.startswith(_ASKED):
            load = Load(name.removeprefix(_ASKED), request)
            if saved := positions.get(_READ + load.type):
                earlier = _decode(saved)
                load = earlier if earlier.request == request else load
            found.append(load)
    return sorted(found, key=lambda load: (_rank(load.type), load.type))


class FullLoad:
    def __init__(self, service: Service, store: Store) -> None:
        self._service = service
        self._store = store
        self._pagers: dict[str, Pager] = {}  # each has learnt how large a page may be

    def pull(self, positions: Mapping[str, str]) -> Iterator[Pulled]:
        clock = self._service.clock
        until = clock.steady() + SECONDS_AT_A_TIME
        for load in loads(positions):
            while not load.cursor.finished:
                load, page = self._next_page(load)
                yield page
                if clock.steady() > until:
                    return

    def _next_page(self, load: Load) -> tuple[Load, Pulled]:
        type = load.type
        changes, cursor = self._read(type, load.cursor)
        load = Load(type, load.request, cursor)
        page = Pulled(changes, positions={_READ + type: codec.encode_text(load)})
        if cursor.finished:
            page.notices.append(ONEC_LOAD_DONE.problem(type=type, count=cursor.offset))
        return load, page

    def _read(self, type: str, cursor: Cursor) -> tuple[list[Change], Cursor]:
        service = self._service
        if type in service.settings.register_types:
            return [], Cursor(StoredTable(self._store, type).report_all(), finished=True)
        entity = service.published(type)
        if entity is None:
            raise ONEC_NOT_PUBLISHED(types=type)
        rows, cursor = self._pagers.setdefault(type, Pager(service, entity)).after(cursor)
        return [
            Change(type, entity.id_of(row), content=service.content(entity, row)) for row in rows
        ], cursor


def _rank(type: str) -> int:
    kind = type.partition(".")[0]
    return 2 if kind.endswith("Register") else 1 if kind == "Document" else 0
