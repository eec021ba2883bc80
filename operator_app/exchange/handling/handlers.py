"""Declares, loads, chooses and runs users' handlers."""

import sys
import threading
import traceback
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import Any, NamedTuple, TypeVar

from operator_app.core.causes.database import SQL_LEFT_OPEN
from operator_app.core.causes.exchange import (
    HANDLER_POSTPONED,
    HANDLER_RAISED,
    HANDLER_REFUSED,
    HANDLER_UNAVAILABLE,
)
from operator_app.core.problems import Trouble
from operator_app.exchange.handling import handler_databases
from operator_app.host.home import Home
from operator_app.host.scripts import load_script, summary_of

_Function = TypeVar("_Function", bound=Callable[..., Any])


class Refuse(Exception):
    """Raise it in a handler to fail the message at once, with this reason."""


class Later(Exception):
    """Raise it in a handler to have the message tried again later, with no attempt spent."""


class Unavailable(Exception):
    """Raise it in a handler when what it calls is down: the whole queue waits that out."""


class Handler(NamedTuple):
    inbound: bool
    pattern: str
    function: Callable[..., Any]
    whole_state: bool

    def __call__(self, type: str, *arguments: object) -> Any:
        """Runs the function. Whatever goes wrong is raised as Trouble."""
        handler_databases.enter_handler()
        try:
            result = self._run(type, *arguments)
        finally:
            left_open = handler_databases.leave_handler()
        if left_open:
            raise SQL_LEFT_OPEN()
        return result

    def _run(self, type: str, *arguments: object) -> Any:
        try:
            return self.function(*arguments)
        except Trouble:
            raise
        except Refuse as refusal:
            raise HANDLER_REFUSED(type=type, reason=refusal) from None
        except Later as reason:
            raise HANDLER_POSTPONED(type=type, reason=reason) from None
        except Unavailable as reason:
            raise HANDLER_UNAVAILABLE(type=type, reason=reason) from None
        except (Exception, SystemExit, KeyboardInterrupt) as error:
            own_frames = error.__traceback__ and error.__traceback__.tb_next
            detail = "".join(traceback.format_exception(None, error, own_frames))
            raise HANDLER_RAISED(type=type, error=summary_of(error), detail=detail) from None


_loading = threading.Lock()
_declared: list[Handler] = []


def inbound(pattern: str, *, whole_state: bool = False) -> Callable[[_Function], _Function]:
    """Declares `function(message, context)` as the handler for a type, or a pattern of types.

    `whole_state` says that a message tells all about its object, so a newer one makes an older
    one needless.
    """
    return _declaring(True, pattern, whole_state)


def outbound(pattern: str, *, whole_state: bool = False) -> Callable[[_Function], _Function]:
    """Declares `function(change, context)`, which returns the data to send, or None."""
    return _declaring(False, pattern, whole_state)


def _declaring(inbound: bool, pattern: str, whole_state: bool) -> Callable[[_Function], _Function]:
    if not isinstance(pattern, str):
        raise TypeError('a handler needs a type, as in @inbound("Document.Receipt")')

    def declare(function: _Function) -> _Function:
        if _loading.locked():
            _declared.append(Handler(inbound, pattern, function, whole_state))
        return function

    return declare


def _load(home: Home, file: str) -> str:
    """Runs a handlers file, and returns the name of its module."""
    with handler_databases.noting_databases():
        return load_script(home, file).__name__


class Handlers:
    """Loads handlers' files, and chooses the handler for a type.

    An exact name wins over a pattern, and a longer pattern over a shorter one.
    """

    def __init__(self, home: Home, files: Sequence[str]) -> None:
        """Raises Trouble if a file cannot be loaded."""
        with _loading:
            imported_before = set(sys.modules)
            try:
                scripts = {_load(home, file) for file in files}
                self._all = sorted(_declared, key=lambda handler: -len(handler.pattern.strip("*")))
            finally:
                declaring = {handler.function.__module__ for handler in _declared}
                _declared.clear()
            for name in declaring - imported_before - scripts:
                sys.modules.pop(name, None)  # or the next load would not run its declarations
        self.inbound = cache(lambda type: self._choose(True, type))
        self.outbound = cache(lambda type: self._choose(False, type))

    def takes_whole_state(self, type: str) -> bool:
        handler = self.inbound(type)
        return handler is None or handler.whole_state

    def _choose(self, inbound: bool, type: str) -> Handler | None:
        fitting = [
            handler
            for handler in self._all
            if handler.inbound == inbound and fnmatchcase(type, handler.pattern)
        ]
        return min(fitting, key=lambda handler: handler.pattern != type, default=None)


class UnknownHandlers(Handlers):
    """Stands for handlers whose files cannot be loaded."""

    def __init__(self) -> None:
        self.inbound = self.outbound = cache(lambda type: None)

    def takes_whole_state(self, type: str) -> bool:
        return False
