"""Adds messages to a node's changes, outbox and inbox, reads them, and counts them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import starmap

from operator_app.core.clock import Clock
from operator_app.core.states import OPEN, Queue, State
from operator_app.store import history, ordering
from operator_app.store.database import Database, each
from operator_app.store.messages import MESSAGE_COLUMNS, Message, NewMessage, pack
from operator_app.store.metrics import Metrics
from operator_app.store.notes import ERROR_NOTES

Counts = dict[Queue, dict[State, int]]

_IN_TALLIED = "state = states.value AND queue = tally.queue AND local_node = tally.local_node"


class Queues:
    """Adding is for one node. The counts cover the home, unless they are given a node."""

    def __init__(self, database: Database, clock: Clock, metrics: Metrics, local_node: str) -> None:
        self.local_node = local_node
        self._database = database
        self._clock = clock
        self._metrics = metrics

    def add(self, messages: Sequence[NewMessage]) -> range:
        """Puts the messages at the ends of their queues; returns their ids."""
        if not messages:
            return range(0)
        database, now, local_node = self._database, self._clock.now(), self.local_node
        keys = [message.order_key(local_node) for message in messages]
        with database.write():
            last = database.value("SELECT seq FROM sqlite_sequence WHERE name = 'message'") or 0
            ids = range(last + 1, last + 1 + len(messages))
            stalled = ordering.first_stalled(database, keys)
            database.run_values(
                """INSERT OR FAIL INTO message (id, place, order_key, blocked, created, updated,
                    local_node, queue, channel, sender, type, subject, key, whole, deleted,
                    unchecked, resend, version, object, state, outbox_id) {values}""",
                [
                    (
                        *(id, id, key, key in stalled and new.state is State.PENDING, now, now),
                        *(local_node, new.queue, new.channel, new.sender, new.type, new.subject),
                        *(new.key, new.whole, new.deleted, new.unchecked, new.resend, new.version),
                        *(new.object, new.state, new.outbox_id),
                    )
                    for id, key, new in zip(ids, keys, messages, strict=True)
                ],
            )
            numbered = [*zip(ids, messages, strict=True)]
            database.run_values(
                "INSERT OR FAIL INTO body {values}",
                [(id, new.meta, new.body) for id, new in numbered if new.body is not None],
            )
            if judged := {id: new for id, new in numbered if new.problem}:
                self._add_problems(judged)
            done = [new.queue for new in messages if new.state is State.DONE]
            for queue in {new.queue for new in messages}:
                self.add_done(queue, done.count(queue))
            ordering.drop_overtaken(database, stalled, now)
        return ids

    def add_done(self, queue: Queue, count: int) -> None:
        """Keeps the tally of done messages. A queue is counted at all only once it is in there."""
        self._database.run(
            """INSERT INTO tally VALUES (?1, ?2, ?3)
            ON CONFLICT DO UPDATE SET done = done + ?3 WHERE ?3""",
            (self.local_node, queue, count),
        )

    def read(self, ids: Collection[int]) -> list[Message]:
        """Those of the messages that still exist, with their bodies, by id."""
        rows = self._database.rows(
            f"""SELECT {MESSAGE_COLUMNS} FROM message LEFT JOIN body ON body.message = id
            WHERE id IN (SELECT value FROM json_each(?))""",
            (each(ids),),
        )
        return list(starmap(Message, rows))

    def oldest_waiting(self, local_node: str | None = None) -> tuple[int, float] | None:
        """The id of the first pending or postponed message, and when it came."""
        rows = self._database.rows(
            f"""SELECT id, created FROM message WHERE id = (
                SELECT min((SELECT min(id) FROM message WHERE {_IN_TALLIED}))
                FROM tally, json_each(?1) AS states WHERE ?2 IS NULL OR tally.local_node = ?2)""",
            (each((State.PENDING, State.POSTPONED)), local_node),
        )
        return next(((id, created) for id, created in rows), None)

    def has_work(self) -> bool:
        """Whether any node has a message that waits for nothing but its turn."""
        return bool(self._database.value("SELECT EXISTS (SELECT 1 FROM message WHERE ready)"))

    def local_nodes(self) -> list[str]:
        """The nodes that have ever had a message, also those that have left the settings."""
        return [name for (name,) in self._database.rows("SELECT DISTINCT local_node FROM tally")]

    def counts(self, local_node: str | None = None) -> Counts:
        by_node = self.counts_by_node()
        return total_of(by_node.values()) if local_node is None else by_node[local_node]

    def counts_by_node(self) -> defaultdict[str, Counts]:
        """From one snapshot. A node that has had no message counts zeros."""
        by_node: defaultdict[str, Counts] = defaultdict(lambda: total_of([]))
        for local_node, queue, state, count in self._database.rows(
            f"""SELECT local_node, queue, states.value, CASE states.value
                WHEN 'done' THEN done
                WHEN 'processing' THEN (SELECT sum(json_array_length(messages)) FROM lock
                    WHERE local_node = tally.local_node AND queue_name GLOB tally.queue || '*')
                ELSE (SELECT count(*) FROM message WHERE {_IN_TALLIED}) END
            FROM tally, json_each(?) AS states""",
            (each(State),),
        ):
            counts = by_node[local_node][queue]
            counts[state] += count or 0
            if state == State.PROCESSING:  # claimed messages are stored as pending
                counts[State.PENDING] -= count or 0
        return by_node

    def count_unnoted(self, local_node: str | None = None) -> int:
        """How many failed messages have a cause on which the operator has put no note."""
        failed = "FROM message WHERE failed AND (?2 IS NULL OR local_node = ?2)"
        count: int = self._database.value(
            f"""SELECT (SELECT count(*) {failed}) - (SELECT count(*) {failed}
                AND cause IN (SELECT name FROM note WHERE topic = ?1))""",
            (ERROR_NOTES, local_node),
        )
        return count

    def _add_problems(self, messages: dict[int, NewMessage]) -> None:
        self._database.run_values(
            """UPDATE message SET problem = column2, cause = column3
            FROM ({values}) WHERE id = column1""",
            [(id, *pack(new.problem)) for id, new in messages.items()],
        )
        history.add(self._database, messages)
        for new in messages.values():
            self._metrics.count(new.queue, failed=new.state in OPEN)


def total_of(counts: Collection[Counts]) -> Counts:
    return {
        queue: {state: sum(some[queue][state] for some in counts) for state in State}
        for queue in Queue
    }
