"""A text file as its user saved it."""

from pathlib import Path

import charset_normalizer

from operator_app.core.causes.home import BAD_FILE, NOT_TEXT
from operator_app.host.sqlite_locks import reading


def read_text(path: Path) -> str:
    try:
        with reading(path) as file:
            content = file.read()
    except OSError as error:
        raise BAD_FILE(file=path, reason=error.strerror) from None
    # Nearly any bytes pass for windows-1251, so UTF-8 that is short or damaged would be misread.
    encodings = ["utf_8"] if _is_mostly_utf_8(content) else ["utf_8", "utf_16", "cp1251"]
    best = charset_normalizer.from_bytes(content, cp_isolation=encodings, threshold=0.5).best()
    if best is None:
        raise NOT_TEXT(file=path)
    return str(best)


def _is_mostly_utf_8(content: bytes) -> bool:
    """Of the bytes beyond ASCII, at least half make up valid characters."""
    beyond_ascii = len(content) - len(content.decode("ascii", "ignore"))
    stray = len(content) - len(content.decode("utf-8", "ignore").encode())
    return 2 * stray <= beyond_ascii
