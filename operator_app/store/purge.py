"""Deletes what is finished and old, in transactions too short to hold anyone up."""

from collections.abc import Iterator

from operator_app.core import codec
from operator_app.store import Store
from operator_app.store.database import each
from operator_app.store.moves import remove_from_tally
from operator_app.store.records import KEY_INDEX

ROWS = 1000
BYTES = 8 * 2**20

_INDEXES = "record indexes"  # the topic of the notes on when each was last used
_NOTE = ("upkeep", "purged until")
_OF_MESSAGES = ("body WHERE message", "attempt WHERE message", "reported WHERE message")
# An original stays for as long as its edited copy is in work.
_EXPIRED = """NOT open AND updated < ?1
    AND NOT EXISTS (SELECT 1 FROM message AS copy WHERE copy.copy_of = message.id AND copy.open)"""


def purged_until(store: Store) -> float:
    """When the youngest purged message was finished."""
    return float(store.notes.get(*_NOTE) or 0)


def messages(store: Store, before: float) -> Iterator[None]:
    """Yields between batches. Ids follow time, so the walk ends where all is young."""
    database, after = store.database, 0
    while True:
        ((last, reached_young),) = database.rows(
            """SELECT max(id), min(created BETWEEN ? AND ?)
            FROM (SELECT id, created FROM message WHERE id > ? ORDER BY id LIMIT ?)""",
            (before, store.clock.now(), after, ROWS),
        )
        if last is None or reached_young:
            return
        ids, size = [], 0
        for id, length in database.rows(
            f"""SELECT id, (SELECT length(content) FROM body WHERE body.message = id) FROM message
            WHERE id > ?2 AND id <= ?3 AND {_EXPIRED} ORDER BY id""",
            (before, after, last),
        ):
            ids.append(id)
            size += length or 0
            if size > BYTES:
                last = id
                break
        if ids:
            _delete(store, ids, before)
        after = last
        yield


def journal(store: Store, before: float) -> Iterator[None]:
    """Also the figures behind the charts, settled conflicts, receipts and silent senders."""
    for statement in (
        "DELETE FROM journal WHERE id IN (SELECT id FROM journal WHERE last < ? LIMIT ?)",
        """DELETE FROM minute WHERE minute IN
        (SELECT minute FROM minute WHERE minute < ? / 60 - 1 LIMIT ?)""",
        "DELETE FROM conflict WHERE id IN (SELECT id FROM conflict WHERE settled < ? LIMIT ?)",
        """DELETE FROM receipt WHERE id IN (SELECT id FROM receipt WHERE at < ?
        AND NOT EXISTS (SELECT 1 FROM message WHERE message.id BETWEEN first AND last) LIMIT ?)""",
        """DELETE FROM peer WHERE (local_node, name) IN
        (SELECT local_node, name FROM peer WHERE last_contact < ? AND NOT answers LIMIT ?)""",
    ):
        while _run_lightly(store, statement, (before, ROWS)):
            yield


def key_indexes(store: Store, before: float) -> None:
    """Drops the record store's indexes on natural keys that nothing has searched by since."""
    database, used = store.database, store.records.used_indexes
    last_used = store.notes.topic(_INDEXES)
    for (index,) in database.rows(
        "SELECT name FROM sqlite_schema WHERE type = 'index' AND name GLOB ?", (f"{KEY_INDEX}*",)
    ):
        with store.write(durable=False):
            if index in used or index not in last_used:
                used.discard(index)
                store.notes.put(_INDEXES, {index: str(store.clock.now())})
            elif float(last_used[index]) < before:
                database.run(f"DROP INDEX {index}")
                store.notes.put(_INDEXES, {index: None})


def _delete(store: Store, ids: list[int], before: float) -> None:
    database = store.database
    with store.write(durable=False):  # the operator may have reopened some since they were read
        ((expired, objects, latest),) = database.rows(
            f"""SELECT json_group_array(id), json_group_array(object), max(updated) FROM message
            WHERE id IN (SELECT value FROM json_each(?2)) AND {_EXPIRED}""",
            (before, each(ids)),
        )
        store.notes.put(_NOTE[0], {_NOTE[1]: str(max(latest or 0, purged_until(store)))})
        remove_from_tally(database, codec.decode(expired))
        for rows in (*_OF_MESSAGES, "message WHERE id"):
            database.run(f"DELETE FROM {rows} IN (SELECT value FROM json_each(?))", (expired,))
        # A deleted object's last content goes with its last message.
        database.run(
            """DELETE FROM base WHERE object IN (
                SELECT id FROM object WHERE id IN (SELECT value FROM json_each(?)) AND deleted
                AND NOT EXISTS (SELECT 1 FROM message WHERE message.object = object.id))""",
            (objects,),
        )


def _run_lightly(store: Store, statement: str, parameters: tuple[float, int]) -> int:
    with store.write(durable=False):
        return store.database.run(statement, parameters)
