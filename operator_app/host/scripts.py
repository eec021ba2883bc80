"""Loads a user's Python file: handlers, a hub's dialect, Kafka hooks."""

import sys
import traceback
from types import ModuleType

from operator_app.core import codec
from operator_app.core.causes.exchange import HANDLERS_BROKEN
from operator_app.host.home import Home
from operator_app.host.sqlite_locks import share_with_sqlite3

# On import, so that it also covers a program that imports `operator_app.api`.
share_with_sqlite3()


def load_script(home: Home, file: str) -> ModuleType:
    """Runs the file afresh. A relative name is looked for in the home."""
    path = home.path / file
    module = ModuleType(f"user_{path.stem}_{codec.digest(bytes(path)).hex()[:8]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses and pickle look a module up by its name
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # so that it can import its neighbours
    try:
        # Not importlib: its bytecode cache misses an edit made within the same second.
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        detail = traceback.format_exc()
        raise HANDLERS_BROKEN(file=file, error=summary_of(error), detail=detail) from None
    return module


def summary_of(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")
