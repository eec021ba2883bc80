"""Databases that handlers open themselves: no transaction there outlives its message either.

Only peewee's can be watched. It has a connection for each thread, whereas on a shared
connection an open transaction may be another message's.
"""

import sys
from collections.abc import Callable, Iterable
from importlib import import_module
from types import ModuleType
from typing import Any


def databases_of(function: Callable[..., Any]) -> tuple[Any, ...]:
    """Those that the function's file names: itself, through a model, or in a module it imports."""
    if "peewee" not in sys.modules:
        return ()
    peewee = import_module("peewee")  # waits, if another thread is half-way through loading it
    named = list(getattr(function, "__globals__", {}).values())
    named += [it for module in named if type(module) is ModuleType for it in vars(module).values()]
    named += [it._meta.database for it in named if isinstance(it, peewee.ModelBase)]
    return tuple({it for it in named if isinstance(it, peewee.Database)})


def roll_back_open(databases: Iterable[Any]) -> bool:
    """Whether this thread had a transaction open in any of them."""
    left_open = [each for each in databases if not each.is_closed() and _in_transaction(each)]
    for database in left_open:
        while database.in_transaction():
            database.pop_transaction()
        database.close()  # undoes it even where the connection is broken; the next query reopens
    return bool(left_open)


def _in_transaction(database: Any) -> bool:
    """Peewee itself does not notice a plain BEGIN."""
    connection = database.connection()
    status = getattr(getattr(connection, "info", None), "transaction_status", 0)  # PostgreSQL
    return bool(database.in_transaction() or status or getattr(connection, "in_transaction", False))
