"""What all commands share: exit statuses and ways to print."""

import re
import sys
from collections.abc import Iterable, Sequence
from datetime import datetime
from enum import IntEnum

from operator_app.core import codec
from operator_app.core.problems import Problem


class Exit(IntEnum):
    FINE = 0
    TROUBLE = 1
    WRONG_CALL = 2
    HOME_BUSY = 3
    PIPE_CLOSED = 141  # what a shell reports for any program whose reader has left


def is_typed_input() -> bool:
    """Whether standard input is a terminal. Windows takes NUL for one, too."""
    if sys.platform == "win32" and sys.stdin.isatty():
        import ctypes
        import msvcrt

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(sys.stdin.fileno()))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong())))
    return sys.stdin.isatty()


def describe(problem: Problem) -> str:
    return f"{problem.title()}\n{problem.advice()}".strip()


def moment(time: float) -> str:
    return f"{datetime.fromtimestamp(time):%Y-%m-%d %H:%M:%S}"


def plain(text: object) -> str:
    """Outside text on one line, with nothing in it that a terminal would act on."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", str(text))


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        print(plain(line))


def print_json_lines(values: Iterable[object]) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.writelines(codec.encode(value) + b"\n" for value in values)
    sys.stdout.buffer.flush()


def print_table(titles: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [[title.upper() for title in titles], *([*map(plain, row)] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())
