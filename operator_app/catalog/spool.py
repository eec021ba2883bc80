"""A file's rows on disk, in batches of JSON that a database can take apart by itself.

So all of an export is read before its transaction begins, and the writer runs next to no Python.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from msgspec import Struct

from operator_app.catalog import protocol
from operator_app.core import codec
from operator_app.core.exports import Outline, Remark
from operator_app.core.problems import Problem

BATCH_ROWS = 4000
BATCH_BYTES = 4 * 2**20  # of XML
REMARKS = "remarks"


class Batch(Struct):
    table: str
    section: int
    start: int
    sizes: list[int]  # of the table's own rows, then of each child's


class Spooled(Struct):
    """One file, read."""

    name: str
    path: Path
    outline: Outline
    batches: list[Batch]

    def load(self, table: str) -> Iterator[tuple[Batch, list[bytes]]]:
        with self.path.open("rb") as file:
            for batch in self.batches:
                if batch.table == table:
                    file.seek(batch.start)
                    yield batch, [file.read(size) for size in batch.sizes]


class Spool:
    def __init__(self, name: str, file: BinaryIO) -> None:
        self.batches: list[Batch] = []
        self._name = name
        self._file = file
        self._records: dict[str, Any] = {}
        self._place = ("", 0)
        self._remarks: list[Remark] = []
        self._bytes_read = 0

    def add(self, table: str, section: int, record: Any) -> None:
        id, place = record[0][0], (table, section)
        # An id stands once in a batch, so that of two records the later one wins.
        if place != self._place or id in self._records or len(self._records) >= BATCH_ROWS:
            self.flush()
            self._place = place
        self._records[id] = record

    def remark(self, line: int | None, id: str, problem: Problem) -> None:
        self._remarks.append(Remark(self._name, line, id, problem))

    def advance(self, size: int) -> None:
        self._bytes_read += size
        if self._bytes_read >= BATCH_BYTES:
            self.flush()

    def flush(self) -> None:
        if self._records:
            own, *children = zip(*self._records.values(), strict=True)
            rows = [own, *([row for rows in child for row in rows] for child in children)]
            self._write(*self._place, [codec.encode(table) for table in rows])
        if self._remarks:
            self._write(REMARKS, 0, [protocol.lines_of(self._remarks)])
        self._records, self._remarks, self._bytes_read = {}, [], 0

    def _write(self, table: str, section: int, blocks: list[bytes]) -> None:
        self.batches.append(Batch(table, section, self._file.tell(), list(map(len, blocks))))
        self._file.writelines(blocks)
