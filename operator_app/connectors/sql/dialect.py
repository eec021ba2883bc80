"""What differs between PostgreSQL and SQLite."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any, ClassVar

import peewee

from operator_app.connectors.sql.columns import Column
from operator_app.core import codec

Row = dict[str, Any]  # by column name


@dataclass
class ForeignKey:
    schemas: tuple[str, ...]  # the ways in which the settings can name the target's schema
    table: str
    column: str


@dataclass
class Table:
    """A table as the database describes it."""

    name: str
    sql: str  # quoted, with its schema
    columns: dict[str, Column]
    primary_key: list[Column]
    foreign_keys: dict[str, ForeignKey]  # by column name


def quoted(*names: str) -> str:
    return ".".join('"' + name.replace('"', '""') + '"' for name in names if name)


class Dialect(ABC):
    """Shared by all threads; each has a connection of its own."""

    peewee_class: ClassVar[type[peewee.Database]]
    begin_reading: ClassVar[str]  # a transaction that sees one moment and blocks no writer
    elements: ClassVar[str]  # a table with a `value` for each item of a JSON array parameter

    def __init__(self, database: peewee.Database) -> None:
        self.database = database
        self.param: str = database.param

    def name(self, *names: str) -> str:
        """A name as it stands in a statement for `run`."""
        return quoted(*names)

    def run(self, sql: str, *params: Any) -> Any:
        return self.database.execute_sql(sql, params)

    def rows_with(
        self,
        table: Table,
        key: Column,
        values: Collection[Any],
        columns: Sequence[Column],
        tail: str = "",
    ) -> list[Sequence[Any]]:
        """The rows whose `key` is one of the values."""
        where = f"WHERE {self.among(key)} {tail}"
        return self.select(table, columns, where, codec.encode_text(values))

    def delete(self, table: Table, key: Column, values: Collection[Any]) -> None:
        self.run(f"DELETE FROM {table.sql} WHERE {self.among(key)}", codec.encode_text(values))

    def undo_savepoint(self, name: str) -> None:
        self.run(f"ROLLBACK TO {name}; RELEASE {name}")

    @contextmanager
    def reading(self, *, snapshot: bool = False) -> Iterator[None]:
        """For queries that must not break a running transaction, or that must see one moment."""
        if self.in_transaction():
            self.run("SAVEPOINT reading")
            end = "ROLLBACK TO reading; RELEASE reading"
        elif snapshot:
            self.run(self.begin_reading)
            end = "ROLLBACK"
        else:
            end = ""
        try:
            yield
        finally:
            if end and self.in_transaction():
                self.run(end)

    @abstractmethod
    def describe(self, schema: str, name: str) -> Table | None: ...

    @abstractmethod
    def among(self, column: Column) -> str:
        """A condition with one parameter: the column's possible values, as a JSON array."""

    @abstractmethod
    def cast_to(self, column: Column) -> str:
        """What follows a value from JSON, so that it can be compared with the column."""

    @abstractmethod
    def select(
        self, table: Table, columns: Sequence[Column], tail: str, *params: Any
    ) -> list[Sequence[Any]]: ...

    @abstractmethod
    def insert(self, table: Table, rows: Sequence[Row]) -> None:
        """Rows that all have the same columns, in their order."""

    @abstractmethod
    def update(self, table: Table, key: Column, rows: Sequence[Row]) -> None:
        """Rows that all have the same columns, `key` and at least one more."""

    @abstractmethod
    def new_ids(self, table: Table, key: Column, count: int) -> list[str]:
        """Ids that the table would give its next rows."""

    @abstractmethod
    def in_transaction(self) -> bool:
        """What this thread's connection says, whatever peewee believes."""

    @abstractmethod
    def writing(self) -> AbstractContextManager[None]:
        """Begins a transaction that will write. The caller ends it before leaving."""

    @abstractmethod
    def begin_savepoint(self, name: str) -> None:
        """Constraints that can wait do so until `end_savepoint`."""

    @abstractmethod
    def end_savepoint(self, name: str) -> None:
        """Checks the waiting constraints now, while it is still known whose fault they are."""

    @abstractmethod
    def guard(self) -> None:
        """Before handlers' queries: no other thread's run beside them, and no COMMIT succeeds."""

    @abstractmethod
    def end_guard(self) -> None: ...

    @abstractmethod
    def blames_data(self, error: BaseException) -> bool:
        """Whether the driver's error would come again however often this data were written."""
