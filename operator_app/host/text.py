"""A text file as its user saved it."""

from pathlib import Path

import charset_normalizer

from operator_app.core.causes.home import BAD_FILE, NOT_TEXT

_ENCODINGS = ["utf_8", "utf_16", "cp1251"]


def read_text(path: Path) -> str:
    try:
        best = charset_normalizer.from_path(path, cp_isolation=_ENCODINGS, threshold=0.5).best()
    except OSError as error:
        raise BAD_FILE(file=path, reason=error.strerror) from None
    if best is None:
        raise NOT_TEXT(file=path)
    return str(best)
