"""Reads a records file one record at a time: JSON Lines, or one JSON array."""

import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any, TextIO

import msgspec
from msgspec import Raw, Struct

from operator_app.core import codec, envelope, limits
from operator_app.core.causes.exchange import TOO_DEEP, TOO_LARGE, TOO_MANY_VALUES
from operator_app.core.causes.home import BAD_LINE
from operator_app.core.envelope import NO_DATA, Name
from operator_app.core.problems import Trouble
from operator_app.core.system import Change
from operator_app.host.text import open_text

_PIECE = 2**16  # characters
_LONGEST = limits.MESSAGE_BYTES
_NEXT_BRACKET = re.compile(r'(?:[^"\[\]{}]++|"(?:[^"\\]++|\\.)*+")*+[\[\]{}]', re.DOTALL)


class _Record(Struct, forbid_unknown_fields=True, gc=False):
    type: Name
    id: Name | int
    data: Raw = NO_DATA
    deleted: bool = False


_decode = msgspec.json.Decoder(_Record).decode


def read(path: Path, encoding: str | None = None) -> Iterator[Change]:
    """Raises Trouble, which names the line, at the first bad record."""
    with open_text(path, encoding) as file:
        start = file.read(_PIECE).lstrip()
        file.seek(0)
        entries = _array_entries(file, path) if start.startswith("[") else _lines(file)
        for line, json in entries:
            try:
                yield _change(json)
            except (msgspec.DecodeError, Trouble) as error:
                raise BAD_LINE(file=path, line=line, reason=error) from None


def _change(json: str) -> Change:
    if len(json) > _LONGEST:
        raise TOO_LARGE(limit=_LONGEST // 2**20)
    try:
        record = _decode(json)
    except RecursionError:
        raise TOO_DEEP(limit=limits.NESTING) from None
    content = None
    if not record.deleted:
        envelope.check_nesting(bytes(record.data))
        data: Any = codec.decode(record.data)
        if not isinstance(data, dict):
            raise msgspec.DecodeError('a record needs an object as `data`, or "deleted": true')
        envelope.check_size(content := codec.encode(data))
    return Change(record.type, str(record.id), record.deleted, content)


def _lines(file: TextIO) -> Iterator[tuple[int, str]]:
    for number in count(1):
        if not (line := file.readline(_LONGEST + 1)):
            return
        if not line.isspace():
            yield number, line


def _array_entries(file: TextIO, path: Path) -> Iterator[tuple[int, str]]:
    """Cuts an array into its objects by their brackets. Gives each with the line it starts on."""
    line, depth, brackets, separator = 1, 0, 0, ""
    text, start, at = "", 0, 0  # what is read of the file; all before `start` is dealt with

    def bad(reason: object) -> Trouble:
        return BAD_LINE(file=path, line=line, reason=reason)

    while True:
        if not (found := _NEXT_BRACKET.match(text, at)):
            if len(text) - start > _LONGEST:
                raise bad(TOO_LARGE(limit=_LONGEST // 2**20))
            if not (more := file.read(min(max(_PIECE, len(text) - start), _LONGEST // 4))):
                raise bad("the file ends in the middle of the array")
            text, start, at = text[start:] + more, 0, at - start
            continue
        at = found.end()
        bracket = text[at - 1]
        if depth < 2:  # between the records
            gap, start, brackets = text[start : at - 1], at - 1, 0
            line += gap.count("\n")
            if depth == 1 and bracket == "]" and not gap.strip():
                break
            if depth == 1 and (bracket != "{" or gap.strip() != separator):
                raise bad("the array must hold objects, with commas between them")
            start += depth == 0
        depth += 1 if bracket in "[{" else -1
        if (brackets := brackets + 1) > 2 * limits.VALUES:
            raise bad(TOO_MANY_VALUES(limit=limits.VALUES))
        if depth == 1 and bracket in "]}":
            yield line, text[start:at]
            line, start, separator = line + text.count("\n", start, at), at, ","
    rest = text[at:]
    while not rest.strip() and (rest := file.read(_PIECE)):
        pass
    if rest:
        raise bad("there is more after the end of the array")
