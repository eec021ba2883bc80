"""Defines what a user's outbound handler is given."""

from typing import Any, NamedTuple

from operator_app.core import codec
from operator_app.core.causes.exchange import OBJECT_MISSING
from operator_app.core.system import content_of
from operator_app.exchange.workers.runtime import Setup


class ChangedObject(NamedTuple):
    type: str
    id: str
    deleted: bool


class OutboundContext:
    def __init__(self, setup: Setup, change: ChangedObject, content: bytes | None) -> None:
        self._system = setup.system
        self._change = change
        self._content = content
        self.node = setup.settings.node
        self.partitionkey: str | None = None  # set it to order messages by more than their object
        self.recipient: str | None = None  # set it to send to one node only

    def read(self, what: ChangedObject | str, id: str | None = None) -> Any:
        """`read(change)`: the changed object, `{}` if it is deleted.

        `read(type, id)`: any other local object, or None.
        """
        if what == self._change:
            if self._content is None and not self._change.deleted:
                raise OBJECT_MISSING(type=self._change.type, id=self._change.id)
            return codec.decode(self._content or b"{}")
        ref = (what, str(id)) if isinstance(what, str) else (what.type, what.id)
        content = content_of(self._system.read([ref]), ref)
        return None if content is None else codec.decode(content)
