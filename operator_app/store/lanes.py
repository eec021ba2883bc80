"""Order per key. Of a lane's open messages only the first is not held, so only it is claimed."""

from collections.abc import Collection

from operator_app.core.causes.exchange import NEWER_CAME
from operator_app.core.envelope import is_older
from operator_app.core.states import Actor
from operator_app.store.database import Database, each
from operator_app.store.messages import pack

_HEADS = """SELECT (SELECT id FROM message WHERE lane = value AND open ORDER BY place LIMIT 1)
    FROM json_each(?)"""


def occupied(database: Database, lanes: Collection[int]) -> set[int]:
    return {
        lane
        for (lane,) in database.rows(
            """SELECT value FROM json_each(?)
            WHERE EXISTS (SELECT 1 FROM message WHERE lane = value AND open)""",
            (each(lanes),),
        )
    }


def hold(database: Database, lanes: Collection[int]) -> None:
    """Before a message takes a place ahead in these lanes; `advance` follows."""
    database.run(f"UPDATE message SET held = 1 WHERE id IN ({_HEADS})", (each(lanes),))


def advance(database: Database, lanes: Collection[int]) -> None:
    """Lets the first message of each lane go, unless another of the lane is being worked on."""
    database.run(
        f"""UPDATE message SET held = 0 WHERE id IN ({_HEADS}) AND held = 1
        AND lane NOT IN (SELECT lane FROM message WHERE state = 'processing')""",
        (each(lanes),),
    )


def drop_overtaken(database: Database, lanes: Collection[int], now: float) -> None:
    """Supersedes each stuck first message for whose object a newer whole state waits behind it.

    Of two changes the later is the newer, whatever the clock said.
    """
    while lanes:
        pairs = database.rows(
            f"""SELECT stuck.id, stuck.lane, iif(stuck.queue = 'changes', NULL, stuck.version),
                later.version
            FROM message AS stuck JOIN message AS later ON later.id = (
                SELECT id FROM message INDEXED BY message_subject
                WHERE subject = stuck.subject AND id > stuck.id AND lane = stuck.lane
                    AND type = stuck.type AND place > stuck.place AND open AND whole
                ORDER BY id DESC LIMIT 1)
            WHERE stuck.id IN ({_HEADS}) AND stuck.whole AND stuck.subject != ''
                AND +stuck.state IN ('failed', 'postponed')""",
            (each(lanes),),
        )
        overtaken = {id: lane for id, lane, stuck, later in pairs if not is_older(later, stuck)}
        lanes = overtaken.values()
        if overtaken:
            supersede(database, overtaken, now)
            advance(database, lanes)


def supersede(database: Database, ids: Collection[int], now: float) -> None:
    database.run(
        """UPDATE message SET state = 'superseded', open = 0, held = 0, due = NULL,
            problem = ?, cause = ?, updated = ?
        WHERE id IN (SELECT value FROM json_each(?))""",
        (*pack(NEWER_CAME.problem()), now, each(ids)),
    )
    forget_waits(database, ids)
    add_to_history(database, ids)


def forget_waits(database: Database, ids: Collection[int]) -> None:
    database.run("DELETE FROM wait WHERE message IN (SELECT value FROM json_each(?))", (each(ids),))


def add_to_history(database: Database, ids: Collection[int], actor: Actor = Actor.ENGINE) -> None:
    """Records where these messages stand now. An operator's step has no problem of its own."""
    database.run(
        """INSERT OR FAIL INTO attempt
        SELECT id, coalesce((SELECT max(number) FROM attempt WHERE message = message.id), 0) + 1,
            updated, ?1, state, iif(?1 = 'engine', problem, NULL)
        FROM message WHERE id IN (SELECT value FROM json_each(?2))""",
        (actor, each(ids)),
    )
