"""What only the window needs from the machine."""

import logging
import os
import sys
import traceback
from pathlib import Path
from typing import Literal

from operator_app.core.causes.exchange import UNEXPECTED
from operator_app.core.problems import Problem, Trouble
from operator_app.host import logs
from operator_app.host.home import Home
from operator_app.host.scripts import summary_of
from operator_app.host.secrets import scrub, variable_of
from operator_app.operations.node import Node

SecretPlace = Literal["environment", "memory", "keyring", "nowhere"]

_log = logging.getLogger(__name__)


def has_display() -> bool:
    names = ("DISPLAY", "WAYLAND_DISPLAY")
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, names))


def is_home(folder: Path) -> bool:
    return os.access(Home(folder).database, os.F_OK)


def keep_log(node: Node) -> None:
    logs.log_to(node.home, "window")


def report(error: BaseException) -> Problem:
    """Logs an error that nothing was ready for, and gives it in a form that is free of secrets."""
    if isinstance(error, Trouble):
        return error.problem
    _log.error("Unexpected error", exc_info=error)
    detail = scrub("".join(traceback.format_exception(error)))
    return UNEXPECTED.problem(error=scrub(summary_of(error)), detail=detail)


def place_of_secret(node: Node, name: str) -> SecretPlace:
    if os.environ.get(variable_of(name)):
        return "environment"
    if name in node.secrets.in_memory:
        return "memory"
    try:
        return "keyring" if node.secrets.find(name) else "nowhere"
    except Trouble:
        return "nowhere"
