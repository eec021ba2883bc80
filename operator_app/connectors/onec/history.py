"""Notes what a 1C base should still show of its past, so that a restore of it is noticed.

A base has no place for a mark of ours. With an exchange plan, the node's counter serves as one.
Writes that the counter does not cover yet, or all of them without a plan, are looked at again.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import pairwise

import msgspec
from msgspec import Struct

from operator_app.core import codec
from operator_app.core.problems import Problem
from operator_app.core.references import Ref
from operator_app.core.system import Write, Written
from operator_app.store import Store

WRITES_KEPT = 20
COUNTS_KEPT = 200
_TOPIC = "1c history"

Read = Callable[[Collection[Ref]], Mapping[Ref, bytes | Problem]]


class _Write(Struct, array_like=True):
    ref: Ref
    before: str | None  # the digest of what it replaced; None if it created the object
    at: float


class History:
    def __init__(self, store: Store, address: str) -> None:
        self._store = store
        self._writes, self._counts = f"writes {address}", f"counts {address}"

    def note_writes(self, writes: Sequence[tuple[Write, Written]]) -> None:
        now = self._store.clock.now()
        new = [
            _Write((write.type, done.id), _digest(write.before), now)
            for write, done in writes
            if done.content not in (None, write.before) and (write.new or write.before)
        ]
        if new:
            with self._store.write(durable=False):
                refs = {each.ref for each in new}
                kept = [each for each in self._read_writes() if each.ref not in refs]
                self._put(self._writes, [*kept, *new][-WRITES_KEPT:])

    def note_count(self, received: int, began: float) -> None:
        """The plan's counter has reached this, and covers all writes before `began`."""
        with self._store.write(durable=False):
            counts = [*self._read_counts(), (received, began)]
            if len(counts) > COUNTS_KEPT:  # the older, the sparser
                counts[: COUNTS_KEPT // 2] = counts[: COUNTS_KEPT // 2 : 2]
            self._put(self._counts, counts)
            self._put(self._writes, [each for each in self._read_writes() if each.at >= began])

    def is_undone(self, read: Read, has_plan: bool) -> bool:
        """Whether writes of ours are gone. One alone may be a user's doing, given the time."""
        writes = self._read_writes()
        undone = _undone(writes, read)
        lacks_new = any(gone and not it.before for it, gone in zip(writes, undone, strict=True))
        return (has_plan and lacks_new) or any(map(all, pairwise(undone)))

    def intact_until(self, read: Read, received: int | None) -> float:
        """A time before the backup that the base was restored from, or 0 if none is known."""
        times = [at for count, at in self._read_counts() if count <= (received or -1)]
        writes = self._read_writes()
        if received is None and True in (undone := _undone(writes, read)):
            times += [each.at for each in writes[: undone.index(True)]]
        return max(times, default=0.0)

    def forget_writes(self) -> None:
        self._put(self._writes, [])

    def _read_writes(self) -> list[_Write]:
        return msgspec.json.decode(self._get(self._writes), type=list[_Write])

    def _read_counts(self) -> list[tuple[int, float]]:
        return msgspec.json.decode(self._get(self._counts), type=list[tuple[int, float]])

    def _get(self, name: str) -> str:
        return self._store.notes.get(_TOPIC, name) or "[]"

    def _put(self, name: str, values: Sequence[object]) -> None:
        self._store.notes.put(_TOPIC, {name: codec.encode_text(values)})


def _undone(writes: list[_Write], read: Read) -> list[bool]:
    found = read([each.ref for each in writes]) if writes else {}
    return [
        content is None or (isinstance(content, bytes) and _digest(content) == it.before)
        for it in writes
        for content in [found.get(it.ref)]
    ]


def _digest(content: bytes | None) -> str | None:
    return codec.digest(content).hex() if content else None
