"""Notices a mapped field that no message brings, which is most often a misspelt one."""

import threading
from collections.abc import Collection

from operator_app.connectors.sql.causes import SQL_FIELD_NEVER_CAME
from operator_app.connectors.sql.layout import Fields
from operator_app.core.problems import Problem


class UnseenFields:
    """Points out each such field once a run, after a new row has gone without it."""

    def __init__(self) -> None:
        self._mutex = threading.Lock()
        self._settled: set[tuple[str, str]] = set()  # columns that came, or were pointed out
        self._missed: dict[tuple[str, str], str] = {}  # columns, with their fields

    def note(self, fields: Fields, written: Collection[str], *, inserted: bool) -> None:
        """Takes the names of the columns that a statement wrote."""
        table = fields.table.name
        with self._mutex:
            for column, field in fields.written.items() if fields.is_listed else ():
                if column in written:
                    self._settled.add((table, column))
                elif inserted:
                    self._missed[table, column] = field.name

    def take_notices(self) -> list[Problem]:
        with self._mutex:
            missed = {key: name for key, name in self._missed.items() if key not in self._settled}
            self._settled.update(missed)
            self._missed.clear()
        return [
            SQL_FIELD_NEVER_CAME.problem(table=table, column=column, field=field)
            for (table, column), field in missed.items()
        ]
