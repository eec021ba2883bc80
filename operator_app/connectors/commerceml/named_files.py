"""Keeps files under any names that a sender gives them.

On disk a file is called by the digest of its name. So no name can leave the folder, be too long or
forbidden for Windows, or clash with one that differs only in case.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from operator_app.connectors.commerceml import files
from operator_app.core import codec

_INDEX = ".names"  # each name on a line of its own, as JSON


class NamedFiles:
    """A folder of files with an index of their names. A file not in the index has its own name."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        names = {_file_of(name): name for name in self._indexed()}
        self.paths = {
            names.get(file, file): path
            for file, path in files.files_under(folder)
            if file != _INDEX
        }
        self._unsaved: list[str] = []

    def place(self, name: str) -> Path:
        """Where the file of this name is to be written. Call `save_names` before relying on it."""
        if name not in self.paths:
            self.paths[name] = self.folder / _file_of(name)
            self._unsaved.append(name)
        return self.paths[name]

    def save_names(self) -> None:
        if self._unsaved:
            self.folder.mkdir(parents=True, exist_ok=True)
            with (self.folder / _INDEX).open("ab") as index:
                index.writelines(b"\n" + codec.encode(name) for name in self._unsaved)
                index.flush()
                os.fsync(index.fileno())
            self._unsaved = []

    def _indexed(self) -> Iterator[str]:
        with suppress(FileNotFoundError), (self.folder / _INDEX).open("rb") as index:
            for line in index:
                with suppress(ValueError):  # cut short by a crash, before its file was written
                    yield msgspec.json.decode(line, type=str)


def _file_of(name: str) -> str:
    return codec.digest(name.encode()).hex()
