"""The queue of changes: "this object changed", with repeated edits folded into one."""

from collections.abc import Collection, Iterable
from contextlib import suppress

from operator_app.core.clock import Clock
from operator_app.core.problems import Trouble
from operator_app.core.references import Ref
from operator_app.core.states import Queue
from operator_app.core.system import Change
from operator_app.store.database import Database, each
from operator_app.store.messages import New, lane_of
from operator_app.store.objects import Known, Objects
from operator_app.store.queues import Queues
from operator_app.store.waits import Waits

MOST_JOTTED = 256


class Changes:
    def __init__(
        self, database: Database, clock: Clock, queues: Queues, objects: Objects, waits: Waits
    ) -> None:
        self._database = database
        self._clock = clock
        self._queues = queues
        self._objects = objects
        self._waits = waits
        self._local_node = queues.local_node

    def register(
        self, changes: Iterable[Change], again: bool = False, noticed: bool = False
    ) -> dict[Ref, int]:
        """Returns the objects' rows. With `again`, an object is sent even if it is unchanged.

        A change's version is the time of its last edit; the envelope's will not be below that.
        `noticed` is for objects that are no new edits: their fields have their versions already.
        """
        is_edit = not (again or noticed)
        database, now = self._database, self._clock.now()
        latest = {(change.type, change.id): change for change in changes}
        with database.write():
            self.take_up()
            rows = self._objects.mark_present(latest, edited=is_edit)
            waiting = dict(
                database.rows(
                    """SELECT object, id FROM message
                    WHERE lane IN (SELECT value FROM json_each(?)) AND open
                        AND +state != 'processing' ORDER BY +place""",
                    (each(map(self._lane, latest)),),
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
                        version=_version(change, now) if is_edit else None,
                        object=rows[ref],
                        body=change.content,
                    )
                )
            self._queues.add(new)
            if folded:
                self._fold(folded, again, is_edit, now)
            self._waits.wake(latest)
        return rows

    def jot(self, change: Change) -> None:
        """Registers one change, as safely as `register` and sooner; `take_up` queues it."""
        with self._database.write():
            count = self._database.value(
                "INSERT INTO jotted VALUES (?, ?, ?, ?, ?) RETURNING rowid",
                (
                    change.type,
                    change.id,
                    change.deleted,
                    int(self._clock.now() * 1000),
                    self._local_node,
                ),
            )
        if count >= MOST_JOTTED:
            with suppress(Trouble):  # the change is safe, whatever becomes of this
                self.take_up()
            self._database.rewind_log()

    def take_up(self) -> None:
        """Whoever works on the queue, or reports on it, calls this first."""
        database, own = self._database, "FROM jotted WHERE local_node = ?"
        if database.value(f"SELECT 1 {own} LIMIT 1", [self._local_node]):
            with database.write():
                rows = database.rows(
                    f"SELECT type, id, deleted, edited {own} ORDER BY rowid", [self._local_node]
                )
                database.run(f"DELETE {own}", [self._local_node])
                self.register(Change(type, id, gone, edited=at) for type, id, gone, at in rows)

    def unsent(self, objects: Collection[Known]) -> dict[Ref, int]:
        """When each of the objects that have an open change was last edited, in milliseconds."""
        rows = self._database.rows(
            """SELECT type, subject, max(CAST(version AS INTEGER)) FROM message
            WHERE lane IN (SELECT value FROM json_each(?)) AND open AND version IS NOT NULL
            GROUP BY lane""",
            (each(self._lane(known.ref) for known in objects),),
        )
        return {(type, id): edited for type, id, edited in rows}

    def _lane(self, ref: Ref) -> int:
        return lane_of(self._local_node, Queue.CHANGES, "", f"{ref[0]}/{ref[1]}")

    def _fold(self, changes: dict[int, Change], again: bool, is_edit: bool, now: float) -> None:
        database, ids = self._database, each(changes)
        database.run(
            """UPDATE message SET state = 'pending', due = NULL, attempts = 0, crashes = 0,
                unchecked = unchecked OR ?, updated = ?
            WHERE id IN (SELECT value FROM json_each(?))""",
            (again, now, ids),
        )
        if not is_edit:
            return
        database.run_values(
            """UPDATE message SET deleted = column2, version = column3
            FROM ({values}) WHERE id = column1""",
            [(id, change.deleted, _version(change, now)) for id, change in changes.items()],
        )
        database.run("DELETE FROM body WHERE message IN (SELECT value FROM json_each(?))", (ids,))
        database.run_values(
            "INSERT INTO body (message, content) {values}",
            [(id, change.content) for id, change in changes.items() if change.content is not None],
        )


def _version(change: Change, now: float) -> str:
    return str(change.edited or int(now * 1000))
