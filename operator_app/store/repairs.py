"""The repairs that wait in the queue of changes: which fields of an object are to outrank."""

from collections.abc import Collection, Mapping

import msgspec
from msgspec import Struct

from operator_app.core import codec
from operator_app.store.database import Database, each


class Repair(Struct, array_like=True, gc=False):
    fields: list[str]  # by their names in the exchange; EXISTS where the object is missing
    deletes: bool = False  # the object is expected to be gone here


_decode = msgspec.json.Decoder(Repair).decode


class Repairs:
    """Keeps repairs by the object's row, until its envelope has been made."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def read(self, rows: Collection[int]) -> dict[int, Repair]:
        query = "SELECT object, body FROM repair WHERE object IN (SELECT value FROM json_each(?))"
        found = self._database.rows(query, (each(rows),)) if rows else []
        return {row: _decode(body) for row, body in found}

    def add(self, repairs: Mapping[int, Repair]) -> None:
        """Two nodes may differ from this one in different fields, so the fields add up."""
        with self._database.write():
            earlier, rows = self.read(repairs), []
            for row, repair in repairs.items():
                fields = {*repair.fields, *(earlier[row].fields if row in earlier else ())}
                rows.append((row, codec.encode(Repair(sorted(fields), repair.deletes))))
            self._database.run_values("REPLACE INTO repair {values}", rows)

    def remove(self, repairs: Mapping[int, Repair]) -> None:
        """Spares those that have been added to since they were read."""
        if repairs:
            self._database.run_values(
                "DELETE FROM repair WHERE object IN (SELECT column1 FROM ({values}) "
                "JOIN repair AS kept ON kept.object = column1 AND kept.body = column2)",
                [(row, codec.encode(repair)) for row, repair in repairs.items()],
            )
