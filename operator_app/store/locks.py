"""The lock table, which says who works on what: a job, or a claimed group of messages.

A lock has no timeout. The engine's file lock shows that its owner lives, and the next engine to
get that file lock frees all rows.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import starmap
from typing import NamedTuple

from msgspec import Struct

from operator_app.core import codec
from operator_app.core.clock import Clock
from operator_app.store.database import Database, each

OVERDUE = 60.0  # seconds

# For queries: the ids of the messages that are being worked on, and a message's state with that.
CLAIMED = "(SELECT claimed.value FROM lock, json_each(lock.messages) AS claimed)"
STATE = f"iif(state = 'pending' AND id IN {CLAIMED}, 'processing', state)"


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
    local_node: str


class Locks:
    def __init__(self, database: Database, clock: Clock, local_node: str) -> None:
        self._database = database
        self._clock = clock
        self._local_node = local_node

    def add(self, owner: Owner, job: str) -> int:
        """The new lock's id, or 0 if someone has the job."""
        with self._database.write(durable=False):
            id = self._database.value(
                """INSERT OR IGNORE INTO lock (job, run, thread, started, local_node)
                VALUES (?, ?, ?, ?, ?) RETURNING id""",
                (job, *owner, self._clock.now(), self._local_node),
            )
        return id or 0

    def add_group(
        self, owner: Owner, queue_name: str, order_keys: dict[int, int], exclusive: bool
    ) -> int:
        """Takes each message's order key by its id; returns the new lock's id."""
        id: int = self._database.value(
            """INSERT INTO lock
                (run, thread, started, exclusive, local_node, queue_name, messages, order_keys)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING id""",
            (
                *(*owner, self._clock.now(), exclusive, self._local_node, queue_name),
                *(each(order_keys), each(order_keys.values())),
            ),
        )
        return id

    def narrow(self, id: int, order_keys: dict[int, int]) -> None:
        """Leaves a group's lock only these messages."""
        self._database.run(
            "UPDATE lock SET messages = ?, order_keys = ? WHERE id = ?",
            (each(order_keys), each(order_keys.values()), id),
        )

    def claimed(self, queue_name: str) -> set[int]:
        """The ids of a queue's messages that are being worked on."""
        return self._in_groups("messages", queue_name)

    def claimed_keys(self, queue_name: str) -> set[int]:
        return self._in_groups("order_keys", queue_name)

    def messages(self, id: int) -> Collection[int]:
        ids: list[int] = codec.decode(
            self._database.value("SELECT messages FROM lock WHERE id = ?", (id,)) or "[]"
        )
        return ids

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
        """Those of every node of the home."""
        rows = self._database.rows(
            """SELECT id, job, run, thread, started, json_array_length(messages),
                coalesce(current, messages ->> 0), local_node
            FROM lock ORDER BY id"""
        )
        return list(starmap(Lock, rows))

    def _in_groups(self, column: str, queue_name: str) -> set[int]:
        lists = self._database.value(
            f"""SELECT concat('[', group_concat({column}), ']') FROM lock
            WHERE local_node = ? AND queue_name = ?""",
            (self._local_node, queue_name),
        )
        return set().union(*codec.decode(lists))
