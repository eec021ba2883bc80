"""Makes the operator's moves: retry, discard, edit, pause. `core.states` says which are allowed."""

from collections.abc import Collection

from operator_app.core import codec
from operator_app.core.clock import Clock
from operator_app.core.states import MOVES, Actor, State
from operator_app.store import history, ordering
from operator_app.store.database import Database, each
from operator_app.store.locks import STATE
from operator_app.store.messages import Blocked, NewMessage
from operator_app.store.notes import PAUSED_TYPES, Notes

_FRESH = "attempts = 0, waited = 0, crashes = 0, isolation = 0"
_ONLY_WAITS = "+state = 'pending' AND +due IS NULL AND attempts = 0"  # a retry changes nothing
_THESE = "id IN (SELECT value FROM json_each(?))"


class Moves:
    """A move takes the messages of any node of the home. A pause is one node's."""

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
        with self._database.write():
            history.add_successes(self._database, ids)
            remove_from_tally(self._database, ids)
            return self._move(ids, State.PENDING, {State.DONE})

    def discard(self, ids: Collection[int]) -> int:
        return self._move(ids, State.DISCARDED, MOVES[Actor.OPERATOR][State.DISCARDED])

    def replace(self, id: int, copy: NewMessage) -> int | None:
        """Puts an edited copy in a message's place; returns its id, or None if that is too late."""
        database = self._database
        with database.write():
            if not self._move([id], State.SUPERSEDED, MOVES[Actor.OPERATOR][State.SUPERSEDED]):
                return None
            local_node = database.value("SELECT local_node FROM message WHERE id = ?", (id,))
            copy_id: int = database.value(
                """INSERT INTO message (order_key, sender, type, subject, key, whole, deleted,
                    version, object, queue, channel, place, unchecked, state, copy_of,
                    created, updated, local_node, outbox_id, resend)
                SELECT ?, ?, ?, ?, ?, ?, ?, ?, ?, queue, channel, place, unchecked, 'pending', id,
                    updated, updated, local_node, outbox_id, resend
                FROM message WHERE id = ? RETURNING id""",
                (
                    *(copy.order_key(local_node), copy.sender, copy.type, copy.subject, copy.key),
                    *(copy.whole, copy.deleted, copy.version, copy.object, id),
                ),
            )
            database.run("INSERT INTO body VALUES (?, ?, ?)", (copy_id, copy.meta, copy.body))
        return copy_id

    def pause_type(self, type: str, paused: bool = True) -> None:
        with self._database.write():
            self._notes.put(PAUSED_TYPES, {type: "" if paused else None})
            if not paused:
                self._database.run(
                    """UPDATE message SET blocked = 0
                    WHERE state = 'pending' AND blocked = ? AND +type = ? AND local_node = ?""",
                    (Blocked.BY_PAUSE, type, self._local_node),
                )

    def _move(self, ids: Collection[int], target: State, sources: Collection[State]) -> int:
        database, reopens = self._database, target is State.PENDING
        with database.write():
            found = database.value(
                f"""SELECT json_group_array(json_array(id, order_key)) FROM message
                WHERE {_THESE} AND {STATE} IN (SELECT value FROM json_each(?))
                {f"AND NOT ({_ONLY_WAITS})" if reopens else ""}""",
                (each(ids), each(sources)),
            )
            order_keys = dict(codec.decode(found))
            database.run(
                f"""UPDATE OR FAIL message SET state = ?, updated = ?, due = NULL, blocked = 0
                {f", {_FRESH}" if reopens else ""} WHERE {_THESE}""",
                (target, self._clock.now(), each(order_keys)),
            )
            ordering.forget_waits(database, order_keys)
            history.add(database, order_keys, Actor.OPERATOR)
            if not reopens:
                ordering.unblock(database, order_keys.values())
        return len(order_keys)


def remove_from_tally(database: Database, ids: Collection[int]) -> None:
    """For those of these messages that are done, and are about to be reopened or purged."""
    database.run(
        f"""UPDATE tally SET done = done - count FROM (
            SELECT local_node, queue, count(*) AS count FROM message
            WHERE {_THESE} AND +state = 'done' GROUP BY 1, 2) AS leaving
        WHERE leaving.local_node = tally.local_node AND leaving.queue = tally.queue""",
        (each(ids),),
    )
