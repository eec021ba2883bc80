"""Pictures are stored under the digest of their content.

So a file never changes under a reader, and a new picture shows only with its export's commit.
"""

from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path, PurePosixPath

from operator_app.connectors.commerceml import files, names
from operator_app.connectors.commerceml.spool import BATCH_ROWS
from operator_app.core import codec

# Nothing that a web server would run or a browser would trust keeps its suffix.
_KEPT_SUFFIXES = names.PICTURE_SUFFIXES | {".pdf", ".txt", ".doc", ".docx", ".xls", ".xlsx"}


def store_all(source: Path, folder: Path, progress: Callable[[int], None]) -> Iterator[bytes]:
    """Copies a packet's pictures, and gives their rows in batches."""
    found = files.files_under(source)
    while batch := list(islice(found, BATCH_ROWS)):
        rows = []
        for name, path in batch:
            rows.append((name, 0, _store(name, path, folder), True))
            progress(path.stat().st_size)
        for touched in {folder, *((folder / row[2]).parent for row in rows)}:
            files.sync_folder(touched)
        yield codec.encode(rows)


def _store(name: str, path: Path, folder: Path) -> str:
    suffix = PurePosixPath(name).suffix.lower()
    with path.open("rb") as file:
        digest = files.digest_of(file)
        stored = f"{digest[:2]}/{digest}{suffix if suffix in _KEPT_SUFFIXES else '.bin'}"
        target = folder / stored
        if not target.exists():
            file.seek(0)
            unfinished = target.with_suffix(".part")
            files.write_durably(file, unfinished)
            unfinished.replace(target)
    return stored
