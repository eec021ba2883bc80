"""Starts this program again, as a child process."""

import subprocess
import sys
from pathlib import Path
from typing import Any


def own_command() -> list[str]:
    """What starts this program's command line."""
    if getattr(sys, "frozen", False):
        return [str(Path(sys.executable).with_stem("exchange-operator"))]
    return [sys.executable, "-m", "operator_app"]


def spawn(*arguments: str | Path, **options: Any) -> "subprocess.Popen[bytes]":
    """The child gets no console window, and no Ctrl+C that is meant for its parent."""
    if sys.platform == "win32":
        options["creationflags"] = subprocess.CREATE_NO_WINDOW
    else:
        options["start_new_session"] = True
    return subprocess.Popen([*own_command(), *map(str, arguments)], **options)
