"""Keeps an export's remarks in a file, one JSON line each."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import msgspec

from operator_app.connectors.commerceml import files
from operator_app.connectors.commerceml.exports import Part, Remark
from operator_app.core import codec
from operator_app.host.home import Home

_decode = msgspec.json.Decoder(Remark).decode


def path_of(home: Home, export: int) -> Path:
    return files.exports_folder(home, "protocols") / f"{export}.jsonl"


def read(home: Home, export: int) -> Iterator[Remark]:
    try:
        with path_of(home, export).open("rb") as file:
            yield from map(_decode, file)
    except FileNotFoundError:
        return


def of_files(parts: Iterable[Part]) -> list[Remark]:
    """A remark for each file that could not be read."""
    return [
        Remark(part.name, int(part.problem.params.get("line", 0)) or None, "", part.problem)
        for part in parts
        if part.problem
    ]


def lines_of(remarks: Iterable[Remark]) -> bytes:
    return b"".join(codec.encode(remark) + b"\n" for remark in remarks)


class RemarkWriter:
    def __init__(self, file: BinaryIO) -> None:
        self.count = 0
        self._file = file

    def add(self, remarks: Iterable[Remark]) -> None:
        self.add_lines(lines_of(remarks))

    def add_lines(self, lines: bytes) -> None:
        self._file.write(lines)
        self.count += lines.count(b"\n")


@contextmanager
def writing(home: Home, export: int) -> Iterator[RemarkWriter]:
    """Replaces what an earlier try wrote."""
    path = path_of(home, export)
    with path.open("wb") as file:
        writer = RemarkWriter(file)
        yield writer
        if writer.count:
            file.flush()
            os.fsync(file.fileno())
    if not writer.count:
        path.unlink()
