"""The lock table: who works on what.

A lock has no timeout. The engine's file lock shows that its owner lives, and the next engine to
get that file lock frees all rows.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from msgspec import Struct

from operator_app.core.clock import Clock
from operator_app.store.database import Database

OVERDUE = 60.0  # seconds


class Owner(NamedTuple):
    run: str
    thread: str


class Lock(Struct):
    id: int
    job: str | None
    run: str
    thread: str
    started: float
    messages: int
    current: int | None  # the message in hand, or the first


class Locks:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock

    def add(self, owner: Owner, job: str | None = None, alone: bool = False) -> int:
        """The new lock's id, or 0 if someone has the job."""
        with self._database.write(durable=False):
            id = self._database.value(
                """INSERT OR IGNORE INTO lock (job, run, thread, started, alone)
                VALUES (?, ?, ?, ?, ?) RETURNING id""",
                (job, *owner, self._clock.now(), alone),
            )
        return id or 0

    @contextmanager
    def job(self, name: str, owner: Owner) -> Iterator[bool]:
        """Says whether the job is ours. If not, another thread has it."""
        # A row of our own is left from a release that the database could not write.
        left = "SELECT id FROM lock WHERE job = ? AND run = ? AND thread = ?"
        id = self.add(owner, name) or self._database.value(left, (name, *owner))
        try:
            yield bool(id)
        finally:
            if id:
                self.release(id)

    def exists(self, id: int) -> bool:
        return self._database.value("SELECT 1 FROM lock WHERE id = ?", (id,)) is not None

    def mark_current(self, id: int, message: int) -> None:
        self._database.run("UPDATE lock SET current = ? WHERE id = ?", (message, id))

    def release(self, id: int) -> None:
        with self._database.write(durable=False):
            self._database.run("DELETE FROM lock WHERE id = ?", (id,))

    def all(self) -> list[Lock]:
        rows = self._database.rows(
            """SELECT lock.id, job, run, thread, started, coalesce(count, 0),
                coalesce(current, first)
            FROM lock LEFT JOIN (
                SELECT lock AS holder, count(*) AS count, min(id) AS first FROM message
                WHERE state = 'processing' GROUP BY lock) ON holder = lock.id
            ORDER BY lock.id"""
        )
        return [Lock(*row) for row in rows]
