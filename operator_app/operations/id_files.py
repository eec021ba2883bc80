"""The ID map as CSV, the way spreadsheets save and open it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from operator_app.core.causes.console import FILE_TOO_LARGE, NO_HEADER
from operator_app.core.causes.home import BAD_LINE
from operator_app.core.listed import Link
from operator_app.host.text import read_text

COLUMNS = Link._fields
SEPARATORS = ",;\t|"
HEADER_WITHIN = 100  # lines
LARGEST_FILE = 100 * 2**20

# A spreadsheet may split a cell at another separator than ours, so each such place is guarded.
_FORMULA = r"""(?=['"\s]*[=+\-@])"""
_AFTER_SEPARATOR = r"(?<=[,;\t\r\n])"
_RISKY_START = re.compile(rf"{_FORMULA}|'*\s|.*\s\Z", re.DOTALL)
_RISKY_INSIDE = re.compile(_AFTER_SEPARATOR + _FORMULA)
_GUARD_INSIDE = re.compile(f"{_AFTER_SEPARATOR}'{_FORMULA}")


def read(path: Path) -> Iterator[tuple[int, Link | None]]:
    """Each row under the header with its line; None for one that has cells past the last column."""
    if path.is_file() and path.stat().st_size > LARGEST_FILE:
        raise FILE_TOO_LARGE(file=path, limit=LARGEST_FILE // 2**20)
    lines = io.StringIO(read_text(path), newline="")
    above, separator, header = _find_header(path, lines)
    places = [header.index(column) for column in COLUMNS]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = above + 1
    try:
        for cells in reader:
            cells += [""] * (len(header) - len(cells))
            link = Link(*(_unguarded(cells[place]) for place in places))
            if any(cell.strip() for cell in cells[len(header) :]):
                yield line, None
            elif any(link) and not _is_header(link):
                yield line, link
            line = above + reader.line_num + 1
    except csv.Error as error:
        raise BAD_LINE(file=path, line=line, reason=error) from None


def write(links: Iterable[Link], file: TextIO, separator: str = ",") -> int:
    """Counts the links. A cell that could be taken for a formula gets an apostrophe first."""
    writer, count = csv.writer(file, delimiter=separator), 0
    writer.writerow(COLUMNS)
    for link in links:
        writer.writerow(map(guarded, link))
        count += 1
    return count


def _find_header(path: Path, lines: TextIO) -> tuple[int, str, list[str]]:
    for number in range(1, HEADER_WITHIN + 1):
        line = lines.readline()
        for separator in SEPARATORS:
            with suppress(csv.Error):
                cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
                names = [_column_name(cell) for cell in cells]
                if all(names.count(column) == 1 for column in COLUMNS):
                    return number, separator, names
    raise NO_HEADER(file=path, columns=", ".join(COLUMNS))


def _is_header(link: Link) -> bool:
    return link.node.lower() == "node" and tuple(map(_column_name, link)) == COLUMNS


def _column_name(cell: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", cell.lower()))


def guarded(text: str) -> str:
    return "'" * bool(_RISKY_START.match(text)) + _RISKY_INSIDE.sub("'", text)


def _unguarded(cell: str) -> str:
    if "'" not in cell:
        return cell.strip()
    text = _GUARD_INSIDE.sub("", cell)
    return text[1:] if text[0] == "'" and _RISKY_START.match(text[1:]) else text.strip()
