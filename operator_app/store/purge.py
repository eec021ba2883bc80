"""Deleting what is finished and old, in transactions too short to hold anyone up."""

from collections.abc import Iterator

from operator_app.store import Store
from operator_app.store.database import each

ROWS = 1000
BYTES = 8 * 2**20

_NOTE = ("upkeep", "purged until")
_THESE = "id IN (SELECT value FROM json_each(?2))"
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
    """Also the figures behind the charts."""
    for statement in (
        "DELETE FROM journal WHERE id IN (SELECT id FROM journal WHERE last < ? LIMIT ?)",
        """DELETE FROM minute WHERE minute IN
        (SELECT minute FROM minute WHERE minute < ? / 60 - 1 LIMIT ?)""",
    ):
        while _run_lightly(store, statement, (before, ROWS)):
            yield


def _delete(store: Store, ids: list[int], before: float) -> None:
    these, parameters = f"FROM message WHERE {_THESE} AND {_EXPIRED}", (before, each(ids))
    with store.write(durable=False):  # the operator may have reopened some since they were read
        latest = store.database.value(f"SELECT max(updated) {these}", parameters) or 0
        store.notes.put(_NOTE[0], {_NOTE[1]: str(max(latest, purged_until(store)))})
        store.database.run(f"DELETE {these}", parameters)


def _run_lightly(store: Store, statement: str, parameters: tuple[float, int]) -> int:
    with store.write(durable=False):
        return store.database.run(statement, parameters)
