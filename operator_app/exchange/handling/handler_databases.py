"""Databases that handlers open themselves: no transaction there outlives its message either.

Only a thread's own connections can be watched: peewee's, and a driver's in a `threading.local`.
On a shared connection an open transaction may be another message's.
"""

import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib import import_module
from types import ModuleType
from typing import Any

_DRIVERS = ("sqlite3", "psycopg")


def databases_of(function: Callable[..., Any]) -> tuple[Any, ...]:
    """Those that the function's file names: itself, through a model, or in a module it imports."""
    named = list(getattr(function, "__globals__", {}).values())
    named += [it for module in named if type(module) is ModuleType for it in vars(module).values()]
    kinds: list[type] = [threading.local]
    if "peewee" in sys.modules:
        peewee = import_module("peewee")  # waits, if another thread is half-way through loading it
        named += [it._meta.database for it in named if isinstance(it, peewee.ModelBase)]
        kinds.append(peewee.Database)
    return tuple({id(it): it for it in named if isinstance(it, tuple(kinds))}.values())


def roll_back_open(databases: Iterable[Any]) -> bool:
    """Whether this thread had a transaction open in any of them."""
    left_open = [
        _roll_back_held(each) if isinstance(each, threading.local) else _roll_back_peewee(each)
        for each in databases
    ]
    return any(left_open)


def _roll_back_peewee(database: Any) -> bool:
    # Peewee itself does not notice a plain BEGIN.
    if database.is_closed() or not (database.in_transaction() or _is_open(database.connection())):
        return False
    while database.in_transaction():
        database.pop_transaction()
    database.close()  # undoes it even where the connection is broken; the next query reopens
    return True


def _roll_back_held(holder: threading.local) -> bool:
    kinds = tuple(import_module(name).Connection for name in _DRIVERS if name in sys.modules)
    left_open = [it for it in vars(holder).values() if isinstance(it, kinds) and _is_open(it)]
    for connection in left_open:
        with suppress(connection.Error):  # a broken connection has lost its transaction
            connection.rollback()
    return bool(left_open)


def _is_open(connection: Any) -> bool:
    with suppress(Exception):  # a closed connection may refuse to say
        if info := getattr(connection, "info", None):  # PostgreSQL
            return not connection.closed and bool(info.transaction_status)
        return bool(connection.in_transaction)
    return False
