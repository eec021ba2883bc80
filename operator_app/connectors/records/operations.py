"""The record store's way in and out: JSON Lines, or one JSON array."""

import re
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Raw, Struct

from operator_app.core import codec, limits
from operator_app.core.causes.exchange import TOO_DEEP
from operator_app.core.causes.home import BAD_LINE, RECORDS_IMPORTED
from operator_app.core.envelope import Name
from operator_app.core.problems import Trouble
from operator_app.core.system import Change
from operator_app.exchange.outbound.registering import record_content, save_records
from operator_app.host.text import read_text
from operator_app.operations.files import saving
from operator_app.operations.node import Node


class _Record(Struct, forbid_unknown_fields=True, gc=False):
    type: Name
    id: Name | int
    data: dict[str, Any] | None = None
    deleted: bool = False

    def __post_init__(self) -> None:
        if self.data is None and not self.deleted:
            raise ValueError('a record needs `data`, or "deleted": true')


class Record(Struct, gc=False):
    type: str
    id: str
    data: Raw


_decode = msgspec.json.Decoder(_Record, float_hook=Decimal).decode


def import_file(node: Node, path: Path) -> int:
    """Reads the whole file first, so a bad line changes nothing. Counts the records."""
    records = []
    for line, json in _entries(path):
        try:
            record = _decode(json)
            content = None if record.deleted else record_content(record.data or {})
        except (msgspec.DecodeError, Trouble) as error:
            raise BAD_LINE(file=path, line=line, reason=error) from None
        except RecursionError:
            raise BAD_LINE(file=path, line=line, reason=TOO_DEEP(limit=limits.NESTING)) from None
        records.append(Change(record.type, str(record.id), record.deleted, content))
    save_records(node.store, node.engine, records)
    node.did(RECORDS_IMPORTED.problem(file=path.name, count=len(records)))
    return len(records)


def everything(node: Node) -> Iterator[Record]:
    for type, id, content in node.store.records.all():
        yield Record(type, id, Raw(content))


def export_file(node: Node, path: Path, progress: Callable[[int], bool]) -> int | None:
    """Counts the records. If `progress` answers False, no file is left and the count is None."""
    count = 0
    with suppress(CancelledError), saving(path) as file:
        for count, record in enumerate(everything(node), 1):
            file.write(codec.encode(record) + b"\n")
            if not progress(count):
                raise CancelledError
        return count
    return None


def _entries(path: Path) -> Iterator[tuple[int, bytes]]:
    """Each record's JSON, with the line that it starts on."""
    whole = read_text(path).encode()
    if not re.match(rb"\s*\[", whole):
        yield from ((n, line) for n, line in enumerate(whole.splitlines(), 1) if line.strip())
        return
    try:
        entries = msgspec.json.decode(whole, type=list[Raw])
    except (msgspec.DecodeError, RecursionError) as error:
        at = re.search(r"\(byte (\d+)\)", str(error))
        line = whole.count(b"\n", 0, int(at[1]) if at else len(whole.rstrip())) + 1
        raise BAD_LINE(file=path, line=line, reason=error) from None
    line, end = 1, 0
    for entry in map(bytes, entries):
        start = whole.index(entry, end)
        line += whole.count(b"\n", end, start)
        yield line, entry
        line, end = line + entry.count(b"\n"), start + len(entry)
