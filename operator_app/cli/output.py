"""What all commands share: exit statuses and ways to print."""

import sys
from collections.abc import Iterable, Sequence
from enum import IntEnum

from operator_app.core import codec
from operator_app.core.problems import Problem


class Exit(IntEnum):
    FINE = 0
    TROUBLE = 1
    WRONG_CALL = 2
    HOME_BUSY = 3


def describe(problem: Problem) -> str:
    return f"{problem.title()}\n{problem.advice()}".strip()


def print_json_lines(values: Iterable[object]) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.writelines(codec.encode(value) + b"\n" for value in values)
    sys.stdout.buffer.flush()


def print_table(titles: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [[title.upper() for title in titles], *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())
