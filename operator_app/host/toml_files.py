"""Reads a TOML file, within bounds."""

import re
import tomllib
from pathlib import Path
from typing import Any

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
