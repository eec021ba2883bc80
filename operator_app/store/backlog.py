"""What waits in the inbox, by type and by object."""

from operator_app.store.database import Database

_WAITING = """queue = 'inbox' AND state IN ('pending', 'postponed', 'failed')
    AND type = ? AND local_node = ?"""


class Backlog:
    def __init__(self, database: Database, local_node: str) -> None:
        self._local_node = local_node
        self._database = database

    def count(self, type: str) -> int:
        return int(
            self._database.value(
                f"SELECT count(*) FROM message WHERE {_WAITING}", (type, self._local_node)
            )
        )

    def objects(self, type: str) -> list[list[int]]:
        """For each of a sender's objects, the ids of its waiting messages, but for deletions."""
        objects: dict[tuple[str, str], list[int]] = {}
        for node, subject, id in self._database.rows(
            f"""SELECT node, subject, id FROM message
            WHERE {_WAITING} AND NOT deleted ORDER BY place""",
            (type, self._local_node),
        ):
            objects.setdefault((node, subject), []).append(id)
        return list(objects.values())

    def latest(self, *types: str) -> int | None:
        """The newest message of one of these types, in any queue and state."""
        ids = (
            self._database.value(
                "SELECT max(id) FROM message WHERE type = ? AND local_node = ?",
                (t, self._local_node),
            )
            for t in types
        )
        return max(filter(None, ids), default=None)
