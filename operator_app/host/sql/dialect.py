"""The interface behind which PostgreSQL and SQLite differ."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from typing import Any, ClassVar

import apsw
import peewee

from operator_app.core import codec
from operator_app.core.problems import Trouble
from operator_app.host.secrets import scrub
from operator_app.host.sql.columns import Column
from operator_app.host.sql.tables import Installation, Row, Rows, Table, Violation, Watched

LOCK_TIMEOUT = 10.0  # seconds to wait for another program's lock


@dataclass(frozen=True)
class Syntax:
    """The pieces from which the storefront builds its statements."""

    json: str
    decimal: str
    exact_number: str  # a decimal that a node reads as a number
    counted_id: str
    table_options: str
    rows_of_json: str  # takes an array as UTF-8 bytes
    leading: str  # before a column in a join: its table is to be read first
    matches: str  # the operator for a pattern of character classes
    anything: str  # in such a pattern
    pairs: str  # joins each key and value of a {column} of lists, as `k.key` and `v.value`
    items: str  # joins each item of a list {column}, as `v.value`
    position: str  # of that item, from 1

    def type(self, name: str) -> str:
        return {"json": self.json, "decimal": self.decimal}.get(name, name)


class Dialect(ABC):
    """One database. It is shared by all threads, and each has a connection of its own."""

    peewee_class: ClassVar[type[peewee.Database]]
    syntax: ClassVar[Syntax]
    now: ClassVar[str]  # the time by the database's clock, in Unix milliseconds
    elements: ClassVar[str]  # a table with a `value` for each item of a JSON array parameter
    exact_number: ClassVar[str]  # the type of a column that keeps every digit
    random_id: ClassVar[str]  # an expression for a text that no other row has

    def __init__(self, database: peewee.Database) -> None:
        self.database = database
        self.param: str = database.param

    # The connection

    def run(self, sql: str, *params: Any) -> Any:
        return self.database.execute_sql(sql, params)

    def run_script(self, script: str) -> None:
        self.database.connection().execute(script)

    def disconnect(self) -> None:
        """Drops this thread's connection in whatever state it is, undoing an open transaction."""
        if not self.database.is_closed():
            with suppress(apsw.Error):
                self.database.connection().close()
        self.database.dispose()

    @contextmanager
    def outages(self) -> Iterator[None]:
        """Turns a lost or busy database into Trouble; the thread's next query connects afresh.

        Put it around a transaction, not inside one. Other errors pass.
        """
        try:
            yield
        except Exception as error:
            outage = self.outage_of(_first(error))
            if outage is None:
                raise
            self.disconnect()
            raise outage from None

    @abstractmethod
    def outage_of(self, error: BaseException) -> Trouble | None:
        """The outage that an error stands for, or None if the statement itself is at fault."""

    @abstractmethod
    def violation_of(self, error: BaseException) -> Violation | None:
        """The rule that an error is about. It may query, so undo the failed statement first."""

    # Transactions

    @abstractmethod
    def in_transaction(self) -> bool:
        """What this thread's connection says, whatever peewee believes."""

    @abstractmethod
    def snapshot(self) -> AbstractContextManager[None]:
        """A transaction that sees one moment and blocks no writer."""

    @contextmanager
    def reading(self) -> Iterator[None]:
        """A snapshot; inside a transaction, a stretch whose errors do not break that one."""
        if not self.in_transaction():
            with self.snapshot():
                yield
            return
        self.run("SAVEPOINT reading")
        try:
            yield
        finally:
            if self.in_transaction():
                self.undo_savepoint("reading")

    @abstractmethod
    def writing(self) -> AbstractContextManager[None]:
        """Begins a transaction that will write. The caller ends it before leaving."""

    @abstractmethod
    def bulk_writing(self, lock: int) -> AbstractContextManager[None]:
        """A whole transaction for a large load. Those with the same `lock` take turns."""

    @abstractmethod
    def begin_savepoint(self, name: str) -> None:
        """Constraints that can wait do so until `end_savepoint`."""

    @abstractmethod
    def end_savepoint(self, name: str) -> None:
        """Checks the waiting constraints now, while it is still known whose fault they are."""

    def undo_savepoint(self, name: str) -> None:
        self.run(f"ROLLBACK TO {name}; RELEASE {name}")

    def lock_rows(self, rows: Sequence[Rows], *, keep: bool, wait: float = 0) -> bool:
        """Locks them all or none, and says which. Without `keep` it lets go of them at once.

        By default there is nothing to do, since `writing` has locked the whole database.
        """
        return True

    def written_with(self, applied: Table, key: str) -> str:
        """A condition for the rows that the savepoint which recorded this key has written."""
        return "true"

    @abstractmethod
    def guard(self) -> None:
        """Before handlers' queries: no other thread's run beside them, and no COMMIT succeeds."""

    @abstractmethod
    def end_guard(self) -> None: ...

    # The schema

    def name(self, *names: str) -> str:
        """A name as it stands in a statement for `run`."""
        return quoted(*names)

    @abstractmethod
    def has_table(self, name: str) -> bool: ...

    @abstractmethod
    def table_names(self) -> list[str]:
        """Of the tables that need no schema before their names."""

    def enumerations(self) -> dict[str, tuple[str, ...]]:
        """The values of each type that has a fixed list of them."""
        return {}

    @abstractmethod
    def describe(self, schema: str, name: str) -> Table | None: ...

    @abstractmethod
    def pin(self, tables: Sequence[Table]) -> Hashable:
        """Keeps the tables from being altered in this transaction, and gives their version."""

    @abstractmethod
    def missing_right(
        self, table: Table, inserted: Sequence[Column], updated: Sequence[Column], deletes: bool
    ) -> tuple[str, str] | None:
        """A right that such writes need and this user lacks, and the table or sequence it is on."""

    # Rows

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

    @abstractmethod
    def insert(self, table: Table, rows: Sequence[Row]) -> int:
        """Takes rows that all have the same columns, in their order. Says how many went in."""

    @abstractmethod
    def update(
        self, table: Table, key: Column, rows: Sequence[Row], line: Column | None = None
    ) -> int:
        """Takes rows that all have `key` and the same other columns. Says how many it reached.

        In a child table `key` is the owner's id, and each row ends in WAS, its value of `line`.
        """

    @abstractmethod
    def delete_lines(self, table: Table, key: Column, line: Column, rows: Sequence[Row]) -> int:
        """Takes rows of `key` and WAS, as `update` does. Says how many went."""

    def delete(self, table: Table, key: Column, values: Collection[Any]) -> int:
        """Says how many rows went."""
        statement = f"DELETE FROM {table.sql} WHERE {self.among(key)}"
        return int(self.database.rows_affected(self.run(statement, codec.encode_text(values))))

    @abstractmethod
    def clear(self, temporary_table: str) -> None: ...

    # Ids that the table gives

    @abstractmethod
    def new_ids(self, table: Table, key: Column, count: int) -> list[str]:
        """Ids that the table would give its next rows."""

    def give_back_ids(self, table: Table, ids: Sequence[str]) -> None:  # noqa: B027
        """Takes back new ids whose rows were undone, where the rollback itself does not."""

    def tables_with_reused_ids(self) -> set[str]:
        """The tables that have given a new row the id of a deleted one."""
        return set()

    def generations(self, table: str, ids: Collection[str]) -> dict[str, int]:
        """How often such a table has reused each of the ids, for those that it has."""
        return {}

    # The exchange's own tables and triggers

    @abstractmethod
    def setup_script(self, installation: Installation) -> str:
        """One transaction that makes the tables and triggers. It can be run again."""

    @abstractmethod
    def own_tables(self, installation: Installation, *, create: bool) -> dict[str, Table]:
        """Those that exist, by name. With `create`, the missing ones are made first."""

    @abstractmethod
    def is_watched(self, watched: Watched, changes: Table) -> bool:
        """Whether triggers register the table's inserts, updates and deletions in `changes`."""

    def are_triggers_outdated(self, watched: Watched) -> bool:
        """Whether they work, but miss rare changes that `setup_script`'s would catch."""
        return False


def quoted(*names: str) -> str:
    return ".".join('"' + name.replace('"', '""') + '"' for name in names if name)


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def driver_error(error: BaseException) -> BaseException:
    """The driver's own error, which peewee wraps in one of its own."""
    while isinstance(error, peewee.PeeweeException) and hasattr(error, "orig"):
        error = error.orig
    return error


def is_database_error(error: BaseException) -> bool:
    return isinstance(error, peewee.PeeweeException | apsw.Error) or hasattr(error, "sqlstate")


def reason_of(error: BaseException) -> str:
    """The first line of the database's own words."""
    return scrub(str(driver_error(error)).strip().partition("\n")[0])


def _first(error: BaseException) -> BaseException:
    """The error that began it: after a lost connection the rollback fails too, and says less."""
    while is_database_error(error) and error.__context__ and is_database_error(error.__context__):
        error = error.__context__
    return error
