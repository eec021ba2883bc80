"""Failed messages by cause, and the operator's notes on causes."""

from typing import NamedTuple

from operator_app.core.problems import Problem
from operator_app.core.states import Queue
from operator_app.store.database import Database
from operator_app.store.messages import unpack

ERROR_NOTES = "error notes"  # the topic of the notes, each named by its cause's signature

_FAILED = "message INDEXED BY message_cause WHERE state = 'failed'"


class Failure(NamedTuple):
    signature: str
    count_by_queue: dict[Queue, int]
    first: float
    last: float
    example: int  # the message that failed last
    problem: Problem


class Failures:
    def __init__(self, database: Database) -> None:
        self._database = database

    def unnoted(self) -> int:
        count: int = self._database.value(
            f"""SELECT (SELECT count(*) FROM message WHERE state = 'failed') - (
                SELECT count(*) FROM {_FAILED}
                AND cause IN (SELECT name FROM note WHERE topic = ?))""",
            (ERROR_NOTES,),
        )
        return count

    def by_cause(self, limit: int) -> list[Failure]:
        """The largest groups, the largest first."""
        counts = ", ".join(f"sum(queue = '{queue}')" for queue in Queue)
        rows = self._database.rows(
            f"""SELECT example.id, example.problem, grouped.* FROM (
                SELECT cause, min(updated), max(updated) AS last, count(*) AS total, {counts}
                FROM {_FAILED} GROUP BY cause ORDER BY total DESC, cause LIMIT ?) AS grouped
            JOIN message AS example ON example.id = (
                SELECT max(id) FROM {_FAILED} AND cause = grouped.cause AND updated = last)
            ORDER BY total DESC, grouped.cause""",
            (limit,),
        )
        return [
            Failure(cause, {q: n for q, n in zip(Queue, ns, strict=True) if n}, first, last, id, p)
            for id, packed, cause, first, last, _, *ns in rows
            if (p := unpack(packed))
        ]
