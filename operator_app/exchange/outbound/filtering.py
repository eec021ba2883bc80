"""Applies the types' `send_if` to changed objects, and to those that they refer to."""

from collections.abc import Collection, Mapping

from operator_app.core import codec
from operator_app.core.problems import Kind, Trouble
from operator_app.core.references import Ref
from operator_app.core.system import content_of
from operator_app.exchange.merge.mapped import is_made_here
from operator_app.exchange.merge.state import Data, ObjectState
from operator_app.exchange.workers.runtime import Setup
from operator_app.store.objects import KnownObject


class SendFilter:
    """Serves one group of changes, and reads each object that expressions lead to once."""

    def __init__(self, setup: Setup) -> None:
        self.left_out: set[Ref] = set()  # of the objects that were referred to
        self._setup = setup
        self._objects: dict[Ref, Data | None] = {}

    def read(self, ref: Ref) -> Data | None:
        if ref not in self._objects:
            content = content_of(self._setup.system.read([ref]), ref)
            self._objects[ref] = None if content is None else codec.decode(content)
        return self._objects[ref]

    def passes(self, ref: Ref, content: bytes) -> bool:
        mapping = self._setup.types.rules(ref[0]).mapping
        return mapping.sends(codec.decode(content), ref[1], self.read)

    def withdraws(self, known: KnownObject, base: bytes | None, content: bytes) -> bool:
        """Whether other nodes hold an object from this one. Their own are never taken from them."""
        if known.deleted or not known.source:
            return False
        return is_made_here(ObjectState(self._setup, known, base, content, 0))

    def sort_out(self, refs: Collection[Ref], objects: Mapping[Ref, KnownObject]) -> set[Ref]:
        """Adds to `left_out` the objects that other nodes lack and will not get; returns that."""
        types = self._setup.types
        doubtful = [
            ref
            for ref in refs
            if types.rules(ref[0]).send_if and types.is_sent(ref[0])
            if not (known := objects.get(ref)) or known.deleted or not known.source
        ]
        contents = self._setup.system.read(doubtful) if doubtful else {}
        for ref, content in contents.items():
            try:
                if isinstance(content, bytes) and not self.passes(ref, content):
                    self.left_out.add(ref)
            except Trouble as trouble:  # any other is shown by the object's own change
                if trouble.problem.kind is Kind.OUTAGE:
                    raise
        return self.left_out
