"""The one queue behind changes, outbox and inbox: adding messages, and looking at them."""

from collections.abc import Collection, Sequence
from itertools import starmap

from operator_app.core.clock import Clock
from operator_app.core.states import OPEN, Queue, State
from operator_app.store import lanes
from operator_app.store.database import Database, each
from operator_app.store.messages import MESSAGE_COLUMNS, Message, NewMessage, pack
from operator_app.store.metrics import Metrics


class Queues:
    def __init__(self, database: Database, clock: Clock, metrics: Metrics, local_node: str) -> None:
        self.local_node = local_node
        self._database = database
        self._clock = clock
        self._metrics = metrics

    def add(self, messages: Sequence[NewMessage]) -> range:
        """Puts the messages at the ends of their lanes; returns their ids."""
        if not messages:
            return range(0)
        database, now = self._database, self._clock.now()
        their_lanes = [message.lane(self.local_node) for message in messages]
        with database.write():
            last = database.value("SELECT seq FROM sqlite_sequence WHERE name = 'message'") or 0
            ids = range(last + 1, last + 1 + len(messages))
            occupied = lanes.occupied(database, their_lanes)
            taken = set(occupied)
            rows, bodies, judged = [], [], []
            for id, lane, new in zip(ids, their_lanes, messages, strict=True):
                is_open = new.state in OPEN
                rows.append(
                    (
                        *(id, id, lane, lane in taken, now, now),
                        *(new.queue, new.channel, new.node, new.type, new.subject, new.key),
                        *(new.whole, new.deleted, new.unchecked, new.version, new.object),
                        *(new.state, *pack(new.problem), is_open, self.local_node),
                    )
                )
                if is_open:
                    taken.add(lane)
                if new.body is not None:
                    bodies.append((id, new.meta, new.body))
                if new.problem:
                    judged.append(id)
                    self._metrics.count(new.queue, failed=is_open)
            database.run_values(
                """INSERT OR FAIL INTO message (id, place, lane, held, created, updated,
                    queue, channel, node, type, subject, key, whole, deleted, unchecked, version,
                    object, state, problem, cause, open, local_node) {values}""",
                rows,
            )
            database.run_values("INSERT OR FAIL INTO body {values}", bodies)
            if judged:
                lanes.add_to_history(database, judged)
            if occupied:
                lanes.drop_overtaken(database, occupied, now)
        return ids

    def read(self, ids: Collection[int]) -> list[Message]:
        """Those of the messages that still exist, with their bodies, by id."""
        rows = self._database.rows(
            f"""SELECT {MESSAGE_COLUMNS} FROM message LEFT JOIN body ON body.message = id
            WHERE id IN (SELECT value FROM json_each(?))""",
            (each(ids),),
        )
        return list(starmap(Message, rows))

    def oldest_waiting(self) -> tuple[int, float] | None:
        """The id of the first pending or postponed message, and when it came."""
        rows = self._database.rows(
            """SELECT id, created FROM message WHERE id = (
                SELECT min((SELECT min(id) FROM message
                    WHERE state = states.value AND queue = queues.value))
                FROM json_each(?) AS queues, json_each(?) AS states)""",
            (each(Queue), each((State.PENDING, State.POSTPONED))),
        )
        return next(((id, created) for id, created in rows), None)

    def counts(self) -> dict[Queue, dict[State, int]]:
        counts = {queue: dict.fromkeys(State, 0) for queue in Queue}
        for queue, state, count in self._database.rows(
            """SELECT queues.value, states.value,
                (SELECT count(*) FROM message WHERE state = states.value AND queue = queues.value)
            FROM json_each(?) AS queues, json_each(?) AS states
            UNION ALL SELECT queue, state, count FROM tally""",
            (each(Queue), each(OPEN)),
        ):
            counts[queue][state] = count
        return counts
