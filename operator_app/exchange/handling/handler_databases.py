"""Rolls back a transaction that a handler has left open in a database of its own.

Only a thread's own connections are watched: on a shared one, the open transaction may be another
message's. `context.database` is not among them, as the SQL system looks after it.
"""

import sys
import threading
import weakref
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sqlite3 import Connection

    import peewee


class _ThreadState(threading.local):
    def __init__(self) -> None:
        self.in_handler = False
        self.connections: list[Connection] = []  # that handlers have opened in this thread


_thread = _ThreadState()
_databases: "list[weakref.ref[peewee.Database]]" = []  # that handlers' files have made


@contextmanager
def noting_databases() -> Iterator[None]:
    """Notes the peewee databases that this thread makes while it loads handlers' files."""
    import peewee

    _listen_to_sqlite3()
    loader, initialise = threading.get_ident(), peewee.Database.__init__

    def initialise_and_note(self: peewee.Database, *arguments: Any, **options: Any) -> None:
        initialise(self, *arguments, **options)
        if threading.get_ident() == loader:
            _databases.append(weakref.ref(self))

    # Peewee has no hook for this, so its constructor is wrapped for as long as the load takes.
    peewee.Database.__init__ = initialise_and_note  # type: ignore[method-assign]
    try:
        yield
    finally:
        peewee.Database.__init__ = initialise  # type: ignore[method-assign]


def enter_handler() -> None:
    _thread.in_handler = True


def leave_handler() -> bool:
    """Rolls back this thread's open transactions, and returns whether there were any."""
    _thread.in_handler = False
    left_open = False
    for reference in _databases:
        if (database := reference()) is not None:
            left_open |= _roll_back_peewee(database)
    if _thread.connections:
        left_open |= any([_roll_back_sqlite3(each) for each in _thread.connections])  # noqa: C419
        _thread.connections = _still_used(_thread.connections)
    return left_open


@cache
def _listen_to_sqlite3() -> None:
    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "sqlite3.connect/handle" and _thread.in_handler:
            _thread.connections.append(arguments[0])

    sys.addaudithook(note)


def _roll_back_peewee(database: Any) -> bool:
    # Peewee itself does not notice a plain BEGIN.
    if database.is_closed() or not (database.in_transaction() or _is_open(database.connection())):
        return False
    while database.in_transaction():
        database.pop_transaction()
    database.close()  # undoes it even where the connection is broken; the next query reopens
    return True


def _roll_back_sqlite3(connection: "Connection") -> bool:
    if not _is_open(connection):
        return False
    with ThreadPoolExecutor(1) as other_thread:
        is_shared = other_thread.submit(connection.cursor).exception() is None
    if not is_shared:
        with suppress(connection.Error):  # a broken connection has lost its transaction
            connection.rollback()
    return not is_shared


def _is_open(connection: Any) -> bool:
    with suppress(Exception):  # a closed connection may refuse to say
        if info := getattr(connection, "info", None):  # PostgreSQL
            return not connection.closed and bool(info.transaction_status)
        return bool(connection.in_transaction)
    return False


def _still_used(connections: "list[Connection]") -> "list[Connection]":
    """Those that something else refers to. `sqlite3` allows no weak reference to a connection."""
    counts = zip(connections, _count_references(connections), strict=True)
    return [connection for connection, count in counts if count > _references_of_unused()]


@cache
def _references_of_unused() -> int:
    import sqlite3

    connections = [sqlite3.connect(":memory:")]
    (count,) = _count_references(connections)
    connections[0].close()
    return count


def _count_references(connections: "list[Connection]") -> list[int]:
    return [sys.getrefcount(connection) for connection in connections]
