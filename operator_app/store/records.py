"""The record store: objects kept in the home itself, for nodes with no system of their own."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from operator_app.core import codec
from operator_app.core.references import Ref
from operator_app.store.database import Database, each

PAGE = 500
KEY_INDEX = "record_key_"  # how the names of the indexes on natural keys begin


class Records:
    def __init__(self, database: Database, local_node: str, used_indexes: set[str]) -> None:
        """`used_indexes` is the whole home's. Purging empties it, and drops what stays unused."""
        self._local_node = local_node
        self._database = database
        self.used_indexes = used_indexes

    def read(self, refs: Collection[Ref]) -> dict[Ref, bytes]:
        rows = self._database.rows(
            """SELECT object.type, local_id, content FROM object JOIN record ON object = object.id
            WHERE local_id IN (SELECT value FROM json_each(?)) AND +local_node = ?""",
            (each([id for _, id in refs]), self._local_node),
        )
        wanted = set(refs)
        return {(type, id): content for type, id, content in rows if (type, id) in wanted}

    def write(self, records: Sequence[tuple[int, str, bytes | None]]) -> None:
        """Takes (the object's row, its type, its content or None), one for each object."""
        with self._database.write():
            self._database.run_values(
                """INSERT OR FAIL INTO record {values}
                ON CONFLICT DO UPDATE SET content = excluded.content""",
                [record for record in records if record[2] is not None],
            )
            if deleted := [row for row, _, content in records if content is None]:
                self._database.run(
                    "DELETE FROM record WHERE object IN (SELECT value FROM json_each(?))",
                    (each(deleted),),
                )

    def all(self) -> Iterator[tuple[str, str, bytes]]:
        """Type, id and content, in that order, from one snapshot."""
        with self._database.reader() as connection:
            cursor = connection.execute(
                """SELECT type, local_id, (SELECT content FROM record WHERE object = listed.id)
                FROM (SELECT object.id, object.type, local_id
                    FROM record INDEXED BY record_type JOIN object ON object = object.id
                    WHERE local_node = ? ORDER BY object.type, local_id LIMIT -1) AS listed""",
                (self._local_node,),
            )
            try:
                yield from cursor
            finally:
                cursor.close()

    def ids(self, type: str) -> Iterator[str]:
        last = 0
        while rows := self._database.rows(
            """SELECT object, local_id FROM record JOIN object ON object = object.id
            WHERE record.type = ? AND object > ? AND +local_node = ? ORDER BY object LIMIT ?""",
            (type, last, self._local_node, PAGE),
        ):
            yield from (id for _, id in rows)
            last = rows[-1][0]

    def find(self, type: str, fields: Mapping[str, Any]) -> list[tuple[str, bytes]]:
        """Id and content of the records whose fields look equal. SQLite rounds long numbers."""
        values = [_value_of(name, "CAST(content AS TEXT)") for name in fields]
        of_type = f"record.type = {_literal(type)}"
        index = f"{KEY_INDEX}{codec.digest(codec.encode([type, *fields])).hex()}"
        if index not in self.used_indexes:
            definition = f"record ({', '.join(values)}) WHERE {of_type}"
            self._database.run(f"CREATE INDEX IF NOT EXISTS {index} ON {definition}")
            self.used_indexes.add(index)
        equal = [
            f"{value} = {_value_of(name, '?1')}" for name, value in zip(fields, values, strict=True)
        ]
        return self._database.rows(
            f"""SELECT local_id, content FROM record JOIN object ON object = object.id
            WHERE {of_type} AND +local_node = ?2 AND {" AND ".join(equal)}""",
            (codec.encode_text(fields), self._local_node),
        )


def _value_of(field: str, json: str) -> str:
    """SQL for a field's value; for a reference, its id. Absent, null and empty are alike."""
    path = f"$.{codec.encode_text(field)}"
    of_reference = _literal(f'{path}."$id"')
    return f"coalesce({json} ->> {of_reference}, {json} ->> {_literal(path)}, '')"


def _literal(text: str) -> str:
    """An index's definition cannot take parameters."""
    return "'{}'".format(text.replace("'", "''"))
