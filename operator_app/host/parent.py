"""A child's side of `--with-parent`: its parent holds its standard input open while it lives."""

import os
import threading
from collections.abc import Callable
from pathlib import Path


def when_parent_ends(action: Callable[[], object]) -> None:
    """Calls `action` in a thread of its own."""
    # On Windows a waiting read of standard input hangs each child and library that looks at it.
    line = os.dup(0)
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)

    def wait() -> None:
        while os.read(line, 1024):
            pass
        action()

    threading.Thread(target=wait, name="parent", daemon=True).start()
