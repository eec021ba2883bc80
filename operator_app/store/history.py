"""Writes the history of messages: each failure, and each move that the operator makes.

A success with nothing to remark gets no row. The message's own state and time tell of it.
"""

from collections.abc import Collection

from operator_app.core.states import Actor
from operator_app.store.database import Database, each

_LAST = "FROM attempt WHERE message = message.id ORDER BY number DESC LIMIT 1"


def add(database: Database, ids: Collection[int], actor: Actor = Actor.ENGINE) -> None:
    """Records where these messages stand now. An operator's step has no problem of its own."""
    if ids:
        database.run(
            f"""INSERT OR FAIL INTO attempt
            SELECT id, coalesce((SELECT number {_LAST}), 0) + 1,
                updated, ?1, state, iif(?1 = 'engine', problem, NULL)
            FROM message WHERE id IN (SELECT value FROM json_each(?2))""",
            (actor, each(ids)),
        )


def add_successes(database: Database, ids: Collection[int]) -> None:
    """Writes down the unrecorded success of done messages, before they are reopened."""
    unrecorded = database.rows(
        f"""SELECT id FROM message WHERE id IN (SELECT value FROM json_each(?))
        AND +state = 'done' AND (SELECT state {_LAST}) IS NOT 'done'""",
        (each(ids),),
    )
    add(database, [id for (id,) in unrecorded])
