"""Taking groups of messages under the lock table, and recording how the work on them ended."""

from collections import Counter
from collections.abc import Collection, Sequence

from msgspec import Struct

from operator_app.core import limits
from operator_app.core.causes.exchange import ABORTED, INTERRUPTED, KILLS_ENGINE
from operator_app.core.clock import Clock
from operator_app.core.problems import Kind, Problem
from operator_app.core.states import MOVES, OPEN, Actor, Queue, State
from operator_app.store import lanes
from operator_app.store.database import Database, each
from operator_app.store.locks import OVERDUE, Locks, Owner
from operator_app.store.messages import AttemptResult, Isolation, Message, pack
from operator_app.store.metrics import Metrics
from operator_app.store.notes import Notes
from operator_app.store.queues import Queues

CRASHES_ALLOWED = 3
QUIET_FOR_A_SUSPECT = 2.0  # seconds in which nothing starts beside a message suspected of a crash

_READY = """FROM message INDEXED BY message_ready
    WHERE line = ? AND state = 'pending' AND held = 0 AND due IS NULL"""
_SIZE = "coalesce((SELECT length(content) FROM body WHERE body.message = message.id), 0)"
_LOCKED = "state = 'processing' AND lock = ?"


class Revoked(Exception):
    """The operator took the lock away: nothing done under it may be committed."""


class Claim(Struct):
    lock: int
    queue: Queue
    messages: list[Message]  # those of one lane are in their order
    leaves_more: bool  # for another thread


class Outlook(Struct):
    ready: bool
    next_due: float | None  # in seconds


class Claims:
    def __init__(
        self,
        database: Database,
        clock: Clock,
        queues: Queues,
        locks: Locks,
        notes: Notes,
        metrics: Metrics,
    ) -> None:
        self._database = database
        self._clock = clock
        self._queues = queues
        self._locks = locks
        self._notes = notes
        self._metrics = metrics
        self._prefix = f"{queues.local_node}:"

    def outlook(self, line: str) -> Outlook:
        """Whether a claim is worth a transaction."""
        ((ready, due),) = self._database.rows(
            f"""SELECT EXISTS (SELECT 1 {_READY}),
                (SELECT min(due) FROM message WHERE line = ?1 AND due IS NOT NULL)""",
            (self._prefix + line,),
        )
        wait = None if due is None else due - self._clock.now()
        return Outlook(bool(ready) or (wait is not None and wait <= 0), wait)

    def has_work(self, line: str) -> bool:
        """Whether anything will go on by itself, now or after a delay between attempts."""
        return bool(
            self._database.value(
                f"""SELECT EXISTS (SELECT 1 {_READY})
                    OR EXISTS (SELECT 1 FROM message WHERE state = 'processing' AND +line = ?1)
                    OR EXISTS (SELECT 1 FROM message WHERE line = ?1 AND due IS NOT NULL
                        AND +state = 'pending')""",
                (self._prefix + line,),
            )
        )

    def claim(self, line: str, owner: Owner, limit: int) -> Claim | None:
        database, now = self._database, self._clock.now()
        with database.write(durable=False):
            # Half a group at most, so that a crowd of postponed messages cannot keep new ones out.
            database.run(
                """UPDATE message SET state = 'pending', due = NULL WHERE id IN
                (SELECT id FROM message WHERE line = ? AND due <= ? LIMIT ?)""",
                (self._prefix + line, now, limit // 2 + 1),
            )
            ids, solo = self._choose(line, limit, now)
            if not ids:
                return None
            lock = self._locks.add(owner, alone=solo == Isolation.EXCLUSIVE)
            database.run(
                """UPDATE OR FAIL message SET state = 'processing', lock = ?
                WHERE id IN (SELECT value FROM json_each(?))""",
                (lock, each(ids)),
            )
            by_id = {message.id: message for message in self._queues.read(ids)}
            more = self.outlook(line).ready
        return Claim(lock, Queue(line.partition("/")[0]), [by_id[id] for id in ids], more)

    def settle(
        self, claim: Claim, verdicts: Sequence[AttemptResult], keep: Collection[int] = ()
    ) -> None:
        """Records the verdicts and gives the claim's other messages back, all but `keep`.

        Raises Revoked, which undoes the transaction that this is a part of.
        """
        database, now = self._database, self._clock.now()
        with database.write():
            if not self._locks.exists(claim.lock):
                raise Revoked
            plain = [v.message for v in verdicts if v.state is State.DONE and not v.problem]
            if plain:
                database.run_values(
                    """UPDATE OR FAIL message SET state = 'done', open = 0, lock = NULL,
                        problem = NULL, cause = NULL, object = column2, updated = column3
                    FROM ({values}) WHERE id = column1""",
                    [(message.id, message.object, now) for message in plain],
                )
                lanes.add_to_history(database, [message.id for message in plain])
            others = [v for v in verdicts if v.state is not State.DONE or v.problem]
            if others:
                self._record(others, now)
            self._release(claim.lock, keep)
            lanes.advance(database, {message.lane for message in claim.messages})
            if others:
                lanes.drop_overtaken(database, {v.message.lane for v in others}, now)
            states = Counter(verdict.state for verdict in verdicts)
            self._metrics.count(claim.queue, states[State.DONE], states[State.FAILED])

    def hasten(self, ids: Collection[int]) -> None:
        """Ends the delay of pending messages."""
        self._database.run(
            """UPDATE message SET due = NULL
            WHERE id IN (SELECT value FROM json_each(?)) AND +state = 'pending'""",
            (each(ids),),
        )

    def follow_clock(self) -> None:
        """After the clock went back: a delay runs from now, not from a time yet to come."""
        self._database.run(
            """UPDATE message INDEXED BY message_due SET due = ?1 + due - updated, updated = ?1
            WHERE due IS NOT NULL AND updated > ?1""",
            (self._clock.now(),),
        )

    def recover(self) -> int:
        """Frees all locks, for an engine that knows that it is the only one; counts messages."""
        database = self._database
        with database.write():
            self.follow_clock()
            database.run(
                """UPDATE message INDEXED BY message_due SET due = NULL
                WHERE due IS NOT NULL AND problem ->> 'kind' = 'outage'"""
            )
            database.run(
                """UPDATE message SET crashes = crashes + 1
                WHERE state = 'processing' AND lock = (SELECT max(id) FROM lock WHERE alone)"""
            )
            database.run("DELETE FROM lock")
            interrupted = database.rows(
                "SELECT id, lane, queue, type, crashes FROM message WHERE state = 'processing'"
            )
            for id, _, queue, type, crashes in interrupted:
                if crashes >= CRASHES_ALLOWED:
                    self._end(id, State.FAILED, KILLS_ENGINE.problem(count=crashes, type=type))
                else:
                    # Sending runs no handler, and one by one it would take long.
                    solo = Isolation.NONE if queue == Queue.OUTBOX else Isolation.EXCLUSIVE
                    self._end(id, State.PENDING, INTERRUPTED.problem(), solo)
            lanes.add_to_history(database, [row[0] for row in interrupted])
            lanes.advance(database, {row[1] for row in interrupted})
        return len(interrupted)

    def abort(self, lock: int) -> bool:
        """Takes a group's lock away. The message in hand fails; the others run again."""
        database = self._database
        with database.write():
            held = dict(database.rows(f"SELECT id, lane FROM message WHERE {_LOCKED}", (lock,)))
            current = database.value("SELECT current FROM lock WHERE id = ?", (lock,))
            current = next(iter(held)) if len(held) == 1 else current
            if current in held:
                self._end(current, State.FAILED, ABORTED.problem())
                lanes.add_to_history(database, [current])
            if held:
                self._release(lock, ())
                lanes.advance(database, held.values())
        return bool(held)

    def fail_waiting(self, line: str, problem: Problem) -> int:
        """Fails some of the messages that are next in a line which nobody serves; counts them."""
        database, line = self._database, self._prefix + line
        with database.write():
            database.run(
                "UPDATE message SET due = NULL WHERE line = ? AND due IS NOT NULL", (line,)
            )
            ids = [id for (id,) in database.rows(f"SELECT id {_READY} LIMIT 2000", (line,))]
            for id in ids:
                self._end(id, State.FAILED, problem)
            lanes.add_to_history(database, ids)
        return len(ids)

    def waiting_queues(self) -> list[str]:
        """The lines that have a message ready or due."""
        found = set()
        for index, condition in (
            ("message_ready", "state = 'pending' AND held = 0 AND due IS NULL"),
            ("message_due", "due IS NOT NULL"),
        ):
            line = self._prefix
            after = f"SELECT min(line) FROM message INDEXED BY {index} WHERE line > ?"
            while line := self._database.value(f"{after} AND {condition}", (line,)):
                if not line.startswith(self._prefix):
                    break
                found.add(line.removeprefix(self._prefix))
        return sorted(found)

    def _choose(self, line: str, limit: int, now: float) -> tuple[list[int], Isolation]:
        database = self._database
        paused = self._notes.paused_types()
        solos = [Isolation.EXCLUSIVE, Isolation.OWN_GROUP, Isolation.NONE]
        if (since := database.value("SELECT max(started) FROM lock WHERE alone")) is not None:
            if abs(now - since) < QUIET_FOR_A_SUSPECT and not line.startswith(Queue.OUTBOX):
                return [], Isolation.NONE
            if abs(now - since) < OVERDUE:
                solos.remove(Isolation.EXCLUSIVE)
        for solo in solos:
            count = 1 if solo else limit
            rows = database.rows(
                f"SELECT id, lane, type, {_SIZE} {_READY} AND solo = ? ORDER BY id LIMIT ?",
                (self._prefix + line, solo, max(count, 1000) if paused else count),
            )
            if parked := [id for id, _, type, _ in rows if type in paused]:
                database.run(
                    "UPDATE message SET held = 2 WHERE id IN (SELECT value FROM json_each(?))",
                    (each(parked),),
                )
            if rows := [row for row in rows if row[2] not in paused][:count]:
                if len(rows) < count:
                    rows += self._followers(rows, (count - len(rows)) // len(rows), paused)
                return _within_size(rows), solo
        return [], Isolation.NONE

    def _followers(
        self, heads: list[tuple[int, int, str, int]], depth: int, paused: Collection[str]
    ) -> list[tuple[int, int, str, int]]:
        """The messages right behind the heads, so that one busy key moves in groups too."""
        followers, ended = [], set()
        for id, lane, type, size, ready in self._database.rows(
            f"""SELECT message.id, lane, message.type, {_SIZE},
                state = 'pending' AND due IS NULL AND NOT solo
            FROM json_each(?) AS heads JOIN message ON message.id IN (
                SELECT id FROM message WHERE lane = heads.value AND open
                ORDER BY place LIMIT ? OFFSET 1)
            ORDER BY place""",
            (each(lane for _, lane, _, _ in heads), depth),
        ):
            if not ready or type in paused:
                ended.add(lane)
            elif lane not in ended:
                followers.append((id, lane, type, size))
        return followers

    def _record(self, verdicts: Sequence[AttemptResult], now: float) -> None:
        database = self._database
        ids = [verdict.message.id for verdict in verdicts]
        before = dict(
            database.rows(
                "SELECT id, problem FROM message WHERE id IN (SELECT value FROM json_each(?))",
                (each(ids),),
            )
        )
        rows, waits, noteworthy = [], [], []
        for verdict in verdicts:
            assert State.PROCESSING in MOVES[Actor.ENGINE][verdict.state]
            message, delay, is_open = verdict.message, verdict.delay, verdict.state in OPEN
            problem, cause = pack(verdict.problem)
            waited = delay if delay and verdict.state is State.POSTPONED else 0
            rows.append(
                (
                    *(message.id, verdict.state, is_open, verdict.isolation, message.object),
                    *(None if delay is None else now + delay, verdict.spends_attempt, waited),
                    *(problem, cause, now, message.partial),
                )
            )
            waits += [(*ref, message.id, True) for ref in verdict.waits_for]
            waits += [(*ref, message.id, False) for ref in verdict.also_needs]
            waiting = verdict.problem and verdict.problem.kind in (Kind.NOT_YET, Kind.OUTAGE)
            if problem and not (waiting and problem == before[message.id]):
                noteworthy.append(message.id)
        database.run_values(
            """UPDATE message SET state = column2, open = column3, held = column3, solo = column4,
                object = column5, due = column6, attempts = attempts + column7,
                waited = waited + column8, problem = column9, cause = column10, updated = column11,
                whole = whole AND NOT column12, lock = NULL, crashes = 0
            FROM ({values}) WHERE id = column1""",
            rows,
        )
        lanes.forget_waits(database, ids)
        database.run_values("INSERT OR IGNORE INTO wait {values}", waits)
        lanes.add_to_history(database, noteworthy)

    def _release(self, lock: int, keep: Collection[int]) -> None:
        self._database.run(
            f"""UPDATE message SET state = 'pending', held = 1, lock = NULL
            WHERE {_LOCKED} AND +id NOT IN (SELECT value FROM json_each(?))""",
            (lock, each(keep)),
        )
        if not keep:
            self._locks.release(lock)

    def _end(
        self, id: int, state: State, problem: Problem, solo: Isolation = Isolation.NONE
    ) -> None:
        self._database.run(
            """UPDATE message SET held = (state = 'processing'), state = ?, solo = ?, lock = NULL,
                problem = ?, cause = ?, updated = ?
            WHERE id = ?""",
            (state, solo, *pack(problem), self._clock.now(), id),
        )


def _within_size(rows: list[tuple[int, int, str, int]]) -> list[int]:
    ids, total = [], 0
    for id, _, _, size in rows:
        ids.append(id)
        total += size
        if total >= limits.GROUP_BYTES:
            break
    return ids
