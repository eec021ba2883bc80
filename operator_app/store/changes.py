"""The queue of changes: "this object changed", with repeated edits folded into one."""

from collections.abc import Collection, Iterable

from operator_app.core.clock import Clock
from operator_app.core.problems import Problem
from operator_app.core.references import Ref
from operator_app.core.states import Queue, State
from operator_app.core.system import Change
from operator_app.store import lanes
from operator_app.store.database import Database, each
from operator_app.store.messages import New, lane_of
from operator_app.store.objects import Known, Objects
from operator_app.store.queues import Queues
from operator_app.store.waits import Waits


class Changes:
    def __init__(
        self, database: Database, clock: Clock, queues: Queues, objects: Objects, waits: Waits
    ) -> None:
        self._database = database
        self._clock = clock
        self._queues = queues
        self._objects = objects
        self._waits = waits

    def register(self, changes: Iterable[Change], again: bool = False) -> dict[Ref, int]:
        """Returns the objects' rows. With `again`, an object is sent even if it is unchanged.

        A change's version is the time of its last edit; the envelope's will not be below that.
        """
        database, now = self._database, self._clock.now()
        latest = {(change.type, change.id): change for change in changes}
        version = None if again else str(int(now * 1000))
        with database.write():
            rows = self._objects.mark_present(latest, edited=not again)
            waiting = dict(
                database.rows(
                    """SELECT object, id FROM message
                    WHERE lane IN (SELECT value FROM json_each(?)) AND open
                        AND +state != 'processing' ORDER BY +place""",
                    (each(map(_lane, latest)),),
                )
            )
            new, folded = [], {}
            for ref, change in latest.items():
                if (id := waiting.get(rows[ref])) is not None:
                    folded[id] = change
                    continue
                new.append(
                    New(
                        queue=Queue.CHANGES,
                        type=change.type,
                        subject=change.id,
                        whole=True,
                        deleted=change.deleted,
                        unchecked=again,
                        version=version,
                        object=rows[ref],
                        body=change.content,
                    )
                )
            self._queues.add(new)
            if folded:
                self._fold(folded, version, now)
            self._waits.wake(latest)
        return rows

    def unsent(self, objects: Collection[Known]) -> dict[Ref, int]:
        """When each of the objects that have an open change was last edited, in milliseconds."""
        rows = self._database.rows(
            """SELECT type, subject, max(CAST(version AS INTEGER)) FROM message
            WHERE lane IN (SELECT value FROM json_each(?)) AND open AND version IS NOT NULL
            GROUP BY lane""",
            (each(_lane(known.ref) for known in objects),),
        )
        return {(type, id): edited for type, id, edited in rows}

    def keep_loser(self, known: Known, content: bytes | None, problem: Problem) -> None:
        """Keeps a local edit that an incoming message overwrites, in place of sending it."""
        database, now = self._database, self._clock.now()
        with database.write():
            waiting = database.rows(
                """SELECT id FROM message WHERE lane = ? AND open AND +state != 'processing'
                AND NOT unchecked""",
                (_lane(known.ref),),
            )
            lanes.supersede(database, [id for (id,) in waiting], now)
            loser = New(
                queue=Queue.CHANGES,
                type=known.type,
                subject=known.id,
                deleted=content is None,
                object=known.row,
                body=content,
                state=State.SUPERSEDED,
                problem=problem,
            )
            self._queues.add([loser])
            lanes.advance(database, [loser.lane])

    def _fold(self, changes: dict[int, Change], version: str | None, now: float) -> None:
        database, ids = self._database, each(changes)
        database.run(
            """UPDATE message SET state = 'pending', due = NULL, attempts = 0, crashes = 0,
                unchecked = unchecked OR ?1 IS NULL, version = coalesce(?1, version), updated = ?2
            WHERE id IN (SELECT value FROM json_each(?3))""",
            (version, now, ids),
        )
        if version is None:
            return
        database.run_values(
            "UPDATE message SET deleted = column2 FROM ({values}) WHERE id = column1",
            [(id, change.deleted) for id, change in changes.items()],
        )
        database.run("DELETE FROM body WHERE message IN (SELECT value FROM json_each(?))", (ids,))
        database.run_values(
            "INSERT INTO body (message, content) {values}",
            [(id, change.content) for id, change in changes.items() if change.content is not None],
        )


def _lane(ref: Ref) -> int:
    return lane_of(Queue.CHANGES, "", f"{ref[0]}/{ref[1]}")
