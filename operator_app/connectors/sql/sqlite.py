"""SQLite. A column's declared type says what it holds, though SQLite itself hardly cares."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from decimal import Decimal
from typing import Any

import apsw
from playhouse.apsw_ext import APSWDatabase

from operator_app.connectors.sql import columns as kinds
from operator_app.connectors.sql.causes import SQL_BUSY
from operator_app.connectors.sql.columns import Column
from operator_app.connectors.sql.dialect import Dialect, ForeignKey, Row, Table
from operator_app.core import codec
from operator_app.host.sql_url import SQL_TIMEOUT

_COLUMNS = "SELECT name, type, hidden > 0, pk FROM pragma_table_xinfo(?)"
_FOREIGN_KEYS = """
    SELECT k."from", t.name, c.name
    FROM pragma_foreign_key_list(?) k
    JOIN sqlite_schema t ON t.name = k."table" COLLATE NOCASE
    JOIN pragma_table_info(t.name) c
        ON iif(k."to" IS NULL, c.pk = 1, c.name = k."to" COLLATE NOCASE)
    GROUP BY k.id HAVING count(*) = 1
"""
_BAD_DATA = (
    apsw.SQLITE_CONSTRAINT_CHECK,
    apsw.SQLITE_CONSTRAINT_DATATYPE,
    apsw.SQLITE_CONSTRAINT_NOTNULL,
)


class Sqlite(Dialect):
    peewee_class = APSWDatabase
    begin_reading = "BEGIN DEFERRED"
    elements = "json_each(?)"

    def __init__(self, database: Any) -> None:
        super().__init__(database)
        self._turn = threading.Lock()  # SQLite's own wait for the write lock is not fair
        database.register_collation(_compare_decimals, "decimals")

    def describe(self, schema: str, name: str) -> Table | None:
        described = self.run(_COLUMNS, name).fetchall()
        if not described:
            return None
        columns = {row[0]: _column(*row[:-1]) for row in described}
        primary_key = [
            columns[name] for _, name in sorted((r[-1], r[0]) for r in described if r[-1])
        ]
        if len(primary_key) == 1 and primary_key[0].declared.upper() == "INTEGER":
            primary_key[0].maker = "rowid"
        foreign_keys = {
            column: ForeignKey(("",), *target) for column, *target in self.run(_FOREIGN_KEYS, name)
        }
        return Table(name, self.name(name), columns, primary_key, foreign_keys)

    def among(self, column: Column) -> str:
        return f"{self.name(column.name)}{self.cast_to(column)} IN (SELECT value FROM json_each(?))"

    def cast_to(self, column: Column) -> str:
        return " COLLATE decimals" if isinstance(column, _DecimalText) else ""  # else by affinity

    def select(
        self, table: Table, columns: Sequence[Column], tail: str, *params: Any
    ) -> list[Sequence[Any]]:
        # Qualified, because a bare name that is no longer a column would be taken for a string.
        names = ", ".join(self.name(table.name, column.name) for column in columns)
        return list(self.run(f"SELECT {names} FROM {table.sql} {tail}", *params))

    def insert(self, table: Table, rows: Sequence[Row]) -> None:
        names, places = ", ".join(map(self.name, rows[0])), ", ".join("?" * len(rows[0]))
        self._run_for_each(f"INSERT INTO {table.sql} ({names}) VALUES ({places})", rows)

    def update(self, table: Table, key: Column, rows: Sequence[Row]) -> None:
        terms = {name: f"{self.name(name)} = ?{place}" for place, name in enumerate(rows[0], 1)}
        where = terms.pop(key.name)
        self._run_for_each(
            f"UPDATE {table.sql} SET {', '.join(terms.values())} WHERE {where}", rows
        )

    def _run_for_each(self, sql: str, rows: Sequence[Row]) -> None:
        self.database.cursor().executemany(sql, [tuple(row.values()) for row in rows])

    def new_ids(self, table: Table, key: Column, count: int) -> list[str]:
        used = self.run(f"SELECT max({self.name(key.name)}) FROM {table.sql}").get or 0
        if self.database.connection().table_exists(None, "sqlite_sequence"):
            query = "SELECT seq FROM sqlite_sequence WHERE name = ? COLLATE NOCASE"
            used = max(used, self.run(query, table.name).get or 0)
        return [str(used + step) for step in range(1, count + 1)]

    def in_transaction(self) -> bool:
        return bool(self.database.connection().in_transaction)

    @contextmanager
    def writing(self) -> Iterator[None]:
        if not self._turn.acquire(timeout=SQL_TIMEOUT):
            raise SQL_BUSY(database=self.database.database, reason="database is locked")
        try:
            self.end_guard()
            self.run("BEGIN IMMEDIATE")
            yield
        finally:
            self._turn.release()

    def begin_savepoint(self, name: str) -> None:
        self.run(f"SAVEPOINT {name}; PRAGMA defer_foreign_keys = on")

    def end_savepoint(self, name: str) -> None:
        if self.database.connection().status(apsw.SQLITE_DBSTATUS_DEFERRED_FKS)[0]:
            raise apsw.ConstraintError("FOREIGN KEY constraint failed")
        self.run(f"RELEASE {name}")

    def guard(self) -> None:
        self.database.connection().set_commit_hook(lambda: True)  # turns it into a rollback

    def end_guard(self) -> None:
        self.database.connection().set_commit_hook(None)

    def blames_data(self, error: BaseException) -> bool:
        return getattr(error, "extendedresult", None) in _BAD_DATA


class _Number(kinds.Floating):
    """NUMERIC and DECIMAL too: whatever is not a whole number becomes a binary fraction."""

    def store(self, value: Any) -> Any:
        return float(super().store(value))


class _DecimalText(Column):
    """A number kept as text, the only way in which SQLite keeps every digit."""

    def store(self, value: Any) -> Any:
        return str(kinds.as_decimal(value))

    def load(self, value: Any) -> Any:
        with suppress(ValueError):
            return kinds.as_decimal(value)
        return value


class _Loose(Column):
    """Takes text and numbers, and turns text that looks like a number into one."""

    takes_empty_text = True

    def store(self, value: Any) -> Any:
        if isinstance(value, dict | list):
            raise ValueError
        if isinstance(value, int) and value.bit_length() < 64:
            return value
        if isinstance(value, int | Decimal):
            return _Number(name=self.name, declared=self.declared).store(value)
        if self.declared.upper() not in ("", "ANY") and _loses_spelling(value):
            raise kinds.Spoiled
        return value


class _JsonText(kinds.Json):
    def store(self, value: Any) -> Any:
        if isinstance(value, int | Decimal) and not isinstance(value, bool):
            return _Loose(name=self.name, declared=self.declared).store(value)
        return codec.encode_text(value)

    def load(self, value: Any) -> Any:
        with suppress(ValueError, TypeError):
            return codec.decode(value)
        return value


def _compare_decimals(*texts: str) -> int:
    """So that 0.10 is 0.1. What is no number comes after all numbers."""

    def rank(text: str) -> tuple[bool, Decimal | str]:
        with suppress(ValueError):
            return False, kinds.as_decimal(text)
        return True, text

    first, second = map(rank, texts)
    return (first > second) - (first < second)


def _loses_spelling(text: str) -> bool:
    try:
        number = kinds.as_decimal(text)
    except ValueError:
        return False
    return number.adjusted() >= 18 or str(int(number)) != text


def _column(name: str, declared: str, computed: bool) -> Column:
    def says(*words: str) -> bool:
        return any(word in declared.upper() for word in words)

    kind: type[Column] = _Loose
    if says("JSON"):
        kind = _JsonText
    elif says("BOOL"):
        kind = kinds.Boolean
    elif says("INT"):
        kind = kinds.Whole
    elif says("CHAR", "CLOB", "TEXT"):
        kind = _DecimalText if says("DEC", "NUM") else kinds.Text
    elif says("BLOB"):
        kind = kinds.Binary
    elif says("REAL", "FLOA", "DOUB", "DEC", "NUM"):
        kind = _Number
    return kind(name=name, declared=declared, computed=computed)
