"""Joins the chunks of an uploaded file.

A chunk does not say where in its file it belongs. So one that is sent again, by a proxy or after a
lost reply, can be told only by being equal to what is already there.
"""

import os
import shutil
from pathlib import Path

from operator_app.connectors.commerceml.files import COPY_BYTES

_SAMPLE_BYTES = 2**16
_SHORTEST_UNIQUE = 32  # bytes; shorter runs recur in any file


def add(chunk: Path, target: Path, chunk_bytes: int) -> None:
    """Adds a chunk to a file that has earlier ones. `chunk_bytes` is what the sender was told."""
    size, have = chunk.stat().st_size, target.stat().st_size
    # A short chunk ends its file, so nothing that follows one is new.
    follows_last = have % chunk_bytes == size > 0
    if follows_last or (size <= have and not _may_recur(chunk)):
        if _lies_at(chunk, target, have - size):
            return
        if size >= _SHORTEST_UNIQUE and _lies_at(chunk, target, 0):
            os.truncate(target, size)  # the whole file comes again
            return
    try:
        with chunk.open("rb") as source, target.open("ab") as file:
            shutil.copyfileobj(source, file, COPY_BYTES)
            file.flush()
            os.fsync(file.fileno())
    except OSError:
        os.truncate(target, have)
        raise


def _may_recur(chunk: Path) -> bool:
    """Whether a file can have this twice in a row, as a bitmap has a plain background."""
    with chunk.open("rb") as file:
        sample = file.read(_SAMPLE_BYTES)
    return len(sample) < _SHORTEST_UNIQUE or sample.find(sample[: len(sample) // 2], 1) > 0


def _lies_at(chunk: Path, target: Path, offset: int) -> bool:
    with chunk.open("rb") as ours, target.open("rb") as theirs:
        theirs.seek(offset)
        while piece := ours.read(COPY_BYTES):
            if piece != theirs.read(len(piece)):
                return False
    return True
