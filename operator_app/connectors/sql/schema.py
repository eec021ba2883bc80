"""The database's tables as they are now, without asking it for every message."""

import time
from collections.abc import Mapping

from operator_app.connectors.sql.dialect import Dialect
from operator_app.connectors.sql.layout import Layout
from operator_app.connectors.sql.objects import Objects
from operator_app.connectors.sql.settings import TableSettings

FRESH_FOR = 2.0  # seconds; the application may alter its tables at any time


class Schema:
    def __init__(self, dialect: Dialect, tables: Mapping[str, TableSettings]) -> None:
        self._dialect = dialect
        self._tables = tables
        self._known: dict[str, tuple[float, Objects]] = {}

    def objects(self, type: str) -> Objects:
        """Raises Trouble if the type has no table, or the table is not as the settings say."""
        objects = self.known(type)
        if objects is None:
            objects = Objects(self._dialect, Layout(self._dialect, type, self._tables))
            self._known[type] = (time.monotonic() + FRESH_FOR, objects)
        return objects

    def known(self, type: str) -> Objects | None:
        """Without asking the database."""
        fresh_until, objects = self._known.get(type, (0.0, None))
        return objects if time.monotonic() < fresh_until else None

    def forget(self) -> None:
        """After a failure: its retry must see the table as it was mended."""
        self._known.clear()
