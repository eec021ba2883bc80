"""The database as a handler sees it."""

import re
import threading
from typing import Any

import peewee

from operator_app.host.sql.dialect import Dialect

_CONTROL = re.compile(
    r"\s*(?:(?P<begin>BEGIN|START)[\w\s,]*"
    r"|(?:(?P<commit>COMMIT|END)|(?P<rollback>ROLLBACK|ABORT))(?:\s+(?:WORK|TRANSACTION))?)[\s;]*",
    re.IGNORECASE,
)


class _Borrowed(threading.local):
    """The connection that this thread's handler is using."""

    connection: Any = None
    depth = 0  # of the transactions that the handler has begun


class HandlerDatabase(peewee.Database):
    """A peewee database on the message's connection, whose transactions are savepoints.

    Code written for a database of its own runs unchanged, yet commits only with its message.
    One object serves all threads, so models can be bound to it once.
    """

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._borrowed = _Borrowed()

    def lend(self, connection: Any) -> None:
        self._borrowed.connection = connection

    def take_back(self) -> bool:
        """Whether the handler left a transaction open."""
        left_open = self._borrowed.depth > 0
        self._borrowed.connection, self._borrowed.depth = None, 0
        self.dispose()
        return left_open

    def _connect(self) -> Any:
        if self._borrowed.connection is None:
            raise peewee.InterfaceError("only a handler that asked for context.database may query")
        return self._borrowed.connection

    def _close(self, conn: Any) -> None:
        """The connection is not the handler's to close."""

    def begin(self, *args: Any, **kwargs: Any) -> None:
        self._run(f"SAVEPOINT handler_{self._borrowed.depth + 1}")
        self._borrowed.depth += 1

    def commit(self) -> None:
        if self._borrowed.depth:
            self._run(f"RELEASE handler_{self._borrowed.depth}")
            self._borrowed.depth -= 1

    def rollback(self) -> None:
        """With no transaction begun, undoes all that the handler has done for this message."""
        depth = self._borrowed.depth
        self._run(f"ROLLBACK TO {f'handler_{depth}' if depth else 'message'}")
        self.commit()

    def execute_sql(self, sql: str, params: Any = None) -> Any:
        control = _CONTROL.fullmatch(sql)
        if control is None or control.lastgroup is None:
            return self._run(sql, params)
        getattr(self, control.lastgroup)()
        return peewee.Database.cursor(self)

    def _run(self, sql: str, params: Any = None) -> Any:
        return peewee.Database.execute_sql(self, sql, params)


def handler_database(dialect: Dialect) -> HandlerDatabase:
    database: HandlerDatabase = type("Database", (HandlerDatabase, dialect.peewee_class), {})(
        dialect.database.database
    )
    database.returning_clause = dialect.database.returning_clause
    return database
