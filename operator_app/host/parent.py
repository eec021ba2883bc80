"""A child's side of `--with-parent`: its parent holds its standard input open while it lives."""

import os
import threading
from collections.abc import Callable


def when_parent_ends(action: Callable[[], object]) -> None:
    """Calls `action` in a thread of its own."""

    def wait() -> None:
        while os.read(0, 1024):
            pass
        action()

    threading.Thread(target=wait, name="parent", daemon=True).start()
