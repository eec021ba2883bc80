"""Doing finished work once more, for a local system or another node that was restored."""

from collections.abc import Collection, Mapping

from operator_app.core.causes.exchange import ALREADY_TAKEN
from operator_app.core.references import Ref
from operator_app.core.system import Change
from operator_app.store import Store
from operator_app.store.database import each

_DONE_SINCE = "state = 'done' AND updated >= ?1"
_APPLIED = f"""{_DONE_SINCE} AND queue = 'inbox'
    AND problem ->> 'code' IS NOT '{ALREADY_TAKEN.code}'"""


class Replay:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._database = store.database

    def types(self) -> set[str]:
        """Of all objects that the exchange has met."""
        return {type for (type,) in self._database.rows("SELECT DISTINCT type FROM object")}

    def deletions(self) -> list[Change]:
        """Those that this node has sent."""
        rows = self._database.rows(
            "SELECT type, local_id FROM object WHERE deleted AND sent_digest IS NOT NULL"
        )
        return [Change(type, id, deleted=True) for type, id in rows]

    def sent_since(self, since: float) -> list[Change]:
        rows = self._database.rows(
            f"""SELECT type, local_id, deleted FROM object WHERE id IN
            (SELECT object FROM message WHERE {_DONE_SINCE} AND queue = 'outbox')""",
            (since,),
        )
        return [Change(type, id, bool(deleted)) for type, id, deleted in rows]

    def count_applied(self, since: float) -> int:
        count: int = self._database.value(
            f"SELECT count(*) FROM message WHERE {_APPLIED}", (since,)
        )
        return count

    def touched_since(self, since: float) -> Mapping[Ref, tuple[int, bytes | None]]:
        """The row and the digest in force of each object that came in or went out."""
        rows = self._database.rows(
            f"""SELECT type, local_id, id, digest FROM object WHERE id IN
            (SELECT object FROM message WHERE {_DONE_SINCE} AND queue IN ('inbox', 'outbox'))""",
            (since,),
        )
        return {(type, id): (row, digest) for type, id, row, digest in rows}

    def apply_since(self, since: float, stale: Collection[int], gone: Mapping[int, str]) -> int:
        """Reopens what was applied; counts the messages.

        `stale` objects are not in the system as last seen. Of those, the `gone` ones are not there
        at all, and come with the id to make them under.
        """
        database = self._database
        with database.write():
            # What refers to an object that is gone waits until it has been written again.
            database.run_values(
                """UPDATE object SET local_id = column2, present = 0, promised = 0, deleted = 0,
                    digest = NULL, version = NULL
                FROM ({values}) WHERE id = column1""",
                [*gone.items()],
            )
            # Back to the first version that won: each message then meets what it met before.
            database.run(
                f"""UPDATE object SET version = first.version, source = first.node
                FROM (SELECT object, version, node,
                        row_number() OVER (PARTITION BY object ORDER BY updated, place) AS number
                    FROM message
                    WHERE {_APPLIED} AND problem IS NULL AND version IS NOT NULL) AS first
                WHERE first.object = object.id AND number = 1
                    AND object.id IN (SELECT value FROM json_each(?2))""",
                (since, each(stale)),
            )
            # What the system holds of them is no edit.
            database.run(
                """UPDATE object SET digest = NULL, field_versions = NULL
                WHERE id IN (SELECT value FROM json_each(?))""",
                (each(stale),),
            )
            self._store.bases.write(dict.fromkeys(stale))
            # Their keys are among the seen ones by now, which must not make them repeats.
            database.run(
                f"UPDATE message SET unchecked = 0 WHERE {_APPLIED} AND unchecked", (since,)
            )
            rows = database.rows(f"SELECT id FROM message WHERE {_APPLIED}", (since,))
            return self._store.moves.apply_again([id for (id,) in rows])
