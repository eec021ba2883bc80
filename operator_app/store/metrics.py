"""Throughput, failures and backlog by the minute, for charts."""

from collections.abc import Mapping
from typing import NamedTuple

from operator_app.core.clock import Clock
from operator_app.core.states import Queue
from operator_app.store.database import Database


class Minute(NamedTuple):
    start: float
    queue: Queue
    done: int
    failed: int
    backlog: int | None  # None: as before


class Metrics:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock

    def count(self, queue: Queue, done: int = 0, failed: int = 0) -> None:
        if done or failed:
            self._database.run(
                """INSERT INTO minute VALUES (?1, ?2, ?3, ?4, NULL)
                ON CONFLICT DO UPDATE SET done = done + ?3, failed = failed + ?4""",
                (int(self._clock.now() // 60), queue, done, failed),
            )

    def sample(self, backlogs: Mapping[Queue, int]) -> None:
        with self._database.write(durable=False):
            for queue, backlog in backlogs.items():
                self._database.run(
                    """INSERT INTO minute VALUES (?1, ?2, 0, 0, ?3)
                    ON CONFLICT DO UPDATE SET backlog = ?3""",
                    (int(self._clock.now() // 60), queue, backlog),
                )

    def since(self, start: float) -> list[Minute]:
        rows = self._database.rows(
            "SELECT minute * 60, queue, done, failed, backlog FROM minute WHERE minute >= ?",
            (int(start // 60),),
        )
        return [Minute(start, Queue(queue), *counts) for start, queue, *counts in rows]
