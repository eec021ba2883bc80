"""What an operator can do to messages. Each move is checked against the one table of moves."""

from collections.abc import Collection

from operator_app.core import codec
from operator_app.core.clock import Clock
from operator_app.core.states import MOVES, Actor, State
from operator_app.store import lanes
from operator_app.store.database import Database, each
from operator_app.store.messages import NewMessage
from operator_app.store.notes import PAUSED_TYPES, Notes

_FRESH = "attempts = 0, waited = 0, crashes = 0, solo = 0, due = NULL"
_ONLY_WAITS = "+state = 'pending' AND +due IS NULL AND attempts = 0"  # a retry changes nothing
_THESE = "id IN (SELECT value FROM json_each(?))"


class Moves:
    def __init__(self, database: Database, clock: Clock, notes: Notes, local_node: str) -> None:
        self._local_node = local_node
        self._database = database
        self._clock = clock
        self._notes = notes

    def retry(self, ids: Collection[int]) -> int:
        """Back to their places, with a fresh budget of attempts; counts the ones that moved."""
        return self._move(ids, State.PENDING, MOVES[Actor.OPERATOR][State.PENDING])

    def apply_again(self, ids: Collection[int]) -> int:
        """Like `retry`, for messages that are done: the local system has lost their work."""
        return self._move(ids, State.PENDING, {State.DONE})

    def discard(self, ids: Collection[int]) -> int:
        return self._move(ids, State.DISCARDED, MOVES[Actor.OPERATOR][State.DISCARDED])

    def replace(self, id: int, copy: NewMessage) -> int | None:
        """Puts an edited copy in a message's place; returns its id, or None if that is too late."""
        database, lane = self._database, copy.lane(self._local_node)
        with database.write():
            if not self._move([id], State.SUPERSEDED, MOVES[Actor.OPERATOR][State.SUPERSEDED]):
                return None
            lanes.hold(database, [lane])
            copy_id: int = database.value(
                """INSERT INTO message (lane, node, type, subject, key, whole, deleted, version,
                    object, queue, channel, place, unchecked, state, open, held, copy_of,
                    created, updated, local_node)
                SELECT ?, ?, ?, ?, ?, ?, ?, ?, ?, queue, channel, place, unchecked, 'pending', 1, 1,
                    id, updated, updated, local_node
                FROM message WHERE id = ? RETURNING id""",
                (
                    *(lane, copy.node, copy.type, copy.subject, copy.key),
                    *(copy.whole, copy.deleted, copy.version, copy.object, id),
                ),
            )
            database.run("INSERT INTO body VALUES (?, ?, ?)", (copy_id, copy.meta, copy.body))
            lanes.advance(database, [lane])
        return copy_id

    def pause_type(self, type: str, paused: bool = True) -> None:
        with self._database.write():
            self._notes.put(PAUSED_TYPES, {type: "" if paused else None})
            if not paused:
                self._database.run(
                    """UPDATE message SET held = 0
                    WHERE state = 'pending' AND held = 2 AND type = ? AND local_node = ?""",
                    (type, self._local_node),
                )

    def _move(self, ids: Collection[int], target: State, sources: Collection[State]) -> int:
        database, now, reopens = self._database, self._clock.now(), target is State.PENDING
        with database.write():
            found = database.value(
                f"""SELECT json_group_array(json_array(id, lane, open)) FROM message
                WHERE {_THESE} AND +state IN (SELECT value FROM json_each(?))
                {f"AND NOT ({_ONLY_WAITS})" if reopens else ""}""",
                (each(ids), each(sources)),
            )
            rows = codec.decode(found)
            moved = [id for id, _, _ in rows]
            changed_lanes = {lane for _, lane, was_open in rows if was_open != reopens}
            if reopens:
                lanes.hold(database, changed_lanes)
            # Naming `open` keeps the tally, but also rewrites the row's entry in the lanes' index.
            still_open = {id for id, _, was_open in rows if was_open and reopens}
            for these, more in (
                (still_open, ""),
                ({*moved} - still_open, f", held = 1, open = {reopens:d}"),
            ):
                database.run(
                    f"""UPDATE OR FAIL message SET state = ?, updated = ?,
                        {_FRESH if reopens else "due = NULL"} {more}
                    WHERE {_THESE}""",
                    (target, now, each(these)),
                )
            lanes.forget_waits(database, moved)
            lanes.add_to_history(database, moved, Actor.OPERATOR)
            lanes.advance(database, changed_lanes)
        return len(moved)
