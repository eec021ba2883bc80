"""The one module that users' code imports: for handlers, their tests, and other programs."""

import os
from collections.abc import Iterable
from contextlib import closing
from typing import Any, Self

from operator_app.core import codec, limits
from operator_app.core.problems import Trouble
from operator_app.core.system import Change
from operator_app.exchange.handling.handlers import Later, Refuse, Unavailable, inbound, outbound
from operator_app.exchange.inbound.contexts import InboundContext, InboundMessage
from operator_app.exchange.outbound.contexts import ChangedObject, OutboundContext
from operator_app.exchange.outbound.registering import (
    record_content,
    register,
    save_records,
)
from operator_app.exchange.sandbox import Sandbox
from operator_app.host.control import EngineLink
from operator_app.host.home import Home
from operator_app.store import Store

__all__ = [
    "ChangedObject",
    "Exchange",
    "InboundContext",
    "InboundMessage",
    "Later",
    "OutboundContext",
    "Refuse",
    "Sandbox",
    "Trouble",
    "Unavailable",
    "inbound",
    "outbound",
]


class Exchange:
    """A home, opened by your own program. A call returns once its changes are on disk."""

    def __init__(self, home: str | os.PathLike[str] | None = None, node: str | None = None) -> None:
        """`node` names one of the home's nodes; it is needed where there are several."""
        store = Store(Home.at(home))
        try:
            self._store = store.of_node(store.notes.settings().choose_node(node))
        except Trouble:
            store.close()
            raise
        self._engine = EngineLink(self._store.home)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with closing(self._store):
            self._engine.close()

    def register(self, type: str, id: str, deleted: bool = False) -> None:
        """Says that an object of the local system has changed."""
        register(self._store, self._engine, [_change(type, id, deleted)])

    def register_many(self, changes: Iterable[tuple[str, str] | tuple[str, str, bool]]) -> None:
        register(self._store, self._engine, [_change(*change) for change in changes])

    def save(self, type: str, id: str, data: dict[str, Any] | None) -> None:
        """Writes an object to the record store, or with None deletes it, and registers that."""
        self.save_many([(type, id, data)])

    def save_many(self, records: Iterable[tuple[str, str, dict[str, Any] | None]]) -> None:
        changes = []
        for type, id, data in records:
            changes.append(change := _change(type, id, data is None))
            if data is not None:
                if not isinstance(data, dict):
                    raise TypeError(f"the data of {type} {id} is not a dict")
                change.content = record_content(data)
        save_records(self._store, self._engine, changes)

    def read(self, type: str, id: str) -> Any:
        """An object of the record store, or None."""
        ref = (type, str(id))
        content = self._store.records.read([ref]).get(ref)
        return codec.decode(content) if content else None


def _change(type: str, id: object, deleted: bool = False) -> Change:
    id = "" if id is None else str(id)
    if not (0 < len(type) <= limits.NAME_LENGTH and 0 < len(id) <= limits.NAME_LENGTH):
        raise ValueError(f"a type and an id take 1 to {limits.NAME_LENGTH} characters each")
    return Change(type, id, bool(deleted))
