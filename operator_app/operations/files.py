"""Reads a settings file, and saves a file that the operator asked for."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from operator_app.core.causes.console import CANNOT_WRITE
from operator_app.core.causes.exchange import TOO_DEEP
from operator_app.core.causes.home import BAD_FILE
from operator_app.host.text import open_text

LARGEST_SETTINGS = 2 * 2**20
_KEY_PARTS = 30  # tomllib's time and memory grow with the square of a dotted key's length
_LONG_KEY = re.compile(
    rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{_KEY_PARTS}}}"""
)


def read_toml(path: Path, encoding: str | None = None) -> dict[str, Any]:
    with open_text(path, encoding, LARGEST_SETTINGS) as file:
        text = file.read()
    try:
        if not _LONG_KEY.search(text):
            return tomllib.loads(text)
    except RecursionError:
        pass
    except ValueError as error:
        raise BAD_FILE(file=path, reason=error) from None
    raise BAD_FILE(file=path, reason=TOO_DEEP(limit=_KEY_PARTS))


@contextmanager
def saving(path: Path) -> Iterator[BinaryIO]:
    """The file appears whole or not at all."""
    partial = path.with_name(f"{path.name}.partial")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    except OSError as error:
        raise CANNOT_WRITE(file=path, reason=error.strerror) from None
    finally:
        with suppress(OSError):
            partial.unlink()
