"""What waits in the inbox, by type and by object."""

from operator_app.store.database import Database

_WAITING = "queue = 'inbox' AND state IN ('pending', 'postponed', 'failed')"


class Backlog:
    def __init__(self, database: Database) -> None:
        self._database = database

    def types(self) -> dict[str, int]:
        """How many messages of each type wait."""
        query = f"SELECT type, count(*) FROM message WHERE {_WAITING} AND type <> '' GROUP BY type"
        return dict(self._database.rows(query))

    def objects(self, type: str) -> list[list[int]]:
        """For each of a sender's objects, the ids of its waiting messages, but for deletions."""
        objects: dict[tuple[str, str], list[int]] = {}
        for node, subject, id in self._database.rows(
            f"""SELECT node, subject, id FROM message
            WHERE {_WAITING} AND type = ? AND NOT deleted ORDER BY place""",
            (type,),
        ):
            objects.setdefault((node, subject), []).append(id)
        return list(objects.values())

    def queue_of(self, id: int) -> str | None:
        queue: str | None = self._database.value("SELECT queue FROM message WHERE id = ?", (id,))
        return queue
