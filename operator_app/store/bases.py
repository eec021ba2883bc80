"""Each object's base: its content as this node last saw it, against which edits are noticed."""

from collections.abc import Collection, Mapping

from operator_app.store.database import Database, each

_THESE = "IN (SELECT value FROM json_each(?))"


class Bases:
    """Keeps bases by the object's row. A record that is as last seen is its own base."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def read(self, rows: Collection[int]) -> dict[int, bytes]:
        query = f"SELECT object, content FROM base WHERE object {_THESE}"
        return dict(self._database.rows(query, (each(rows),))) if rows else {}

    def write(self, bases: Mapping[int, bytes | None]) -> None:
        """None removes a base."""
        kept = [(row, content) for row, content in bases.items() if content is not None]
        if kept:
            self._database.run_values("REPLACE INTO base {values}", kept)
        if len(kept) < len(bases):
            gone = each(row for row, content in bases.items() if content is None)
            self._database.run(f"DELETE FROM base WHERE object {_THESE}", (gone,))

    def keep_records(self, rows: Collection[int]) -> None:
        """Sets aside exchanged records that a local edit is about to overwrite."""
        self._database.run(
            f"""INSERT OR IGNORE INTO base SELECT record.object, content
            FROM record JOIN object ON object.id = record.object
            WHERE record.object {_THESE} AND source != ''""",
            (each(rows),),
        )
