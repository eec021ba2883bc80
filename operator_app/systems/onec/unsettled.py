"""Writes whose end the exchange has not yet heard of.

1C reports our own writes as changes, also half-done ones: created but not posted, or created
under an id that a lost reply would have told us. Such a change is held back until the write is
settled. The object is then read afresh, and the exchange knows its content for its own.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

import msgspec
from msgspec import Struct, field

from operator_app.core import codec
from operator_app.core.problems import Problem
from operator_app.core.references import Ref
from operator_app.core.system import Change, Pulled
from operator_app.store import Store

PATIENCE = 600.0  # seconds after which a write that is not retried holds nothing back

_TOPIC = "1c writes"
_HELD = "held"  # a position


class Attempt(Struct, omit_defaults=True):
    type: str
    id: str  # the one that the exchange reserved
    maybe_created: bool = False  # under an id of 1C's own choosing
    marks: dict[str, Any] = field(default_factory=dict)  # texts by which that object is known
    created: str = ""  # that id, once a reply has told it

    @property
    def ref(self) -> Ref:
        return self.type, self.id

    @property
    def name(self) -> str:
        return f"{self.type}/{self.id}"


_decode_attempt = msgspec.json.Decoder(Attempt).decode
_decode_refs = msgspec.json.Decoder(list[Ref]).decode


class Unsettled:
    """Attempts are noted in the home, and so outlive a crash."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._just_settled: set[Ref] = set()
        self._first_seen: dict[str, float] = {}

    def begin(self, type: str, id: str) -> Attempt:
        """An attempt that did not end goes on."""
        attempt = Attempt(type, id)
        self._first_seen.pop(attempt.name, None)
        if saved := self._store.notes.get(_TOPIC, attempt.name):
            return _decode_attempt(saved)
        self.note(attempt)
        return attempt

    def note(self, attempt: Attempt) -> None:
        with self._store.write(durable=attempt.maybe_created):
            self._store.notes.put(_TOPIC, {attempt.name: codec.encode_text(attempt)})

    def settle(self, attempts: Collection[Attempt]) -> None:
        """One that knows more than the ID map stays, until the ID map has caught up."""
        self._just_settled.update(attempt.ref for attempt in attempts)
        self._forget(attempt for attempt in attempts if not attempt.maybe_created)

    def _forget(self, attempts: Iterable[Attempt]) -> None:
        if names := dict.fromkeys(attempt.name for attempt in attempts):
            with self._store.write(durable=False):
                self._store.notes.put(_TOPIC, names)

    def start_reading(self) -> None:
        """What 1C is asked from now on shows every write that has been settled so far."""
        self._just_settled.clear()

    def sift(self, batch: Pulled, held: list[Ref]) -> Pulled:
        """Moves the batch's changes that may be our own half-done writes to `held`."""
        if batch.changes and (ours := self._ours(batch.changes)):
            batch.changes = [it for it in batch.changes if (it.type, it.id) not in ours]
            held += ours.difference(held)
            batch.positions[_HELD] = codec.encode_text(held)
        return batch

    def release(
        self, held: list[Ref], read: Callable[[list[Ref]], Mapping[Ref, bytes | Problem]]
    ) -> Pulled | None:
        """The held objects that are settled, as they are now."""
        self._attempts()
        if not held:
            return None
        found = read(held)
        changes = [
            Change(*ref, ref not in found, it if isinstance(it := found.get(ref), bytes) else None)
            for ref in held
        ]
        held.clear()
        batch = self.sift(Pulled(changes, positions={_HELD: "[]"}), held)
        return batch if batch.changes else None

    def _ours(self, changes: list[Change]) -> set[Ref]:
        attempts = self._attempts()
        written = {(it.type, it.created or it.id) for it in attempts} | self._just_settled.copy()
        ours = written.intersection((change.type, change.id) for change in changes)
        for attempt in attempts:
            if attempt.maybe_created and not attempt.created:
                alike = {(it.type, it.id) for it in changes if _may_be(it, attempt)}
                ours |= alike - self._store.objects.find(alike).keys()
        return ours

    def _attempts(self) -> list[Attempt]:
        """Those that hold changes back. Those that are of no more use are forgotten."""
        now = self._store.clock.steady()
        attempts = list(map(_decode_attempt, self._store.notes.topic(_TOPIC).values()))
        since = self._first_seen = {it.name: self._first_seen.get(it.name, now) for it in attempts}
        mapped = self._store.objects.find((it.type, it.created) for it in attempts if it.created)
        holding, spent = [], []
        for attempt in attempts:
            known = mapped.get((attempt.type, attempt.created))
            if known and known.digest:
                self._just_settled.add(known.ref)
                spent.append(attempt)
            elif now - since.get(attempt.name, now) < PATIENCE:
                holding.append(attempt)
            elif not attempt.maybe_created:
                spent.append(attempt)
        self._forget(spent)
        return holding


def held_in(positions: Mapping[str, str]) -> list[Ref]:
    return _decode_refs(positions.get(_HELD, "[]"))


def _may_be(change: Change, attempt: Attempt) -> bool:
    if change.type != attempt.type or change.content is None:
        return False
    content = codec.decode(change.content)
    return all(content.get(name) == value for name, value in attempt.marks.items())
