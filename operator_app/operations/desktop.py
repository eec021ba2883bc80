"""What only the window needs from the machine."""

import os
import sys
from pathlib import Path
from typing import Literal

from operator_app.core.problems import Trouble
from operator_app.host import logs
from operator_app.host.home import Home
from operator_app.host.secrets import variable_of
from operator_app.host.unexpected import problem_of as problem_of
from operator_app.operations.node import Node

SecretPlace = Literal["environment", "memory", "keyring", "nowhere"]


def has_display() -> bool:
    names = ("DISPLAY", "WAYLAND_DISPLAY")
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, names))


def is_home(folder: Path) -> bool:
    return os.access(Home(folder).database, os.F_OK)


def keep_log(node: Node) -> None:
    logs.log_to(node.home, "window")


def place_of_secret(node: Node, name: str) -> SecretPlace:
    full_name = node.secrets.full_name(name)
    if os.environ.get(variable_of(full_name)):
        return "environment"
    if full_name in node.secrets.in_memory:
        return "memory"
    try:
        return "keyring" if node.secrets.find(name) else "nowhere"
    except Trouble:
        return "nowhere"
