"""Saves a file that the operator asked for."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from operator_app.core.causes.console import CANNOT_WRITE
from operator_app.host.machine import replace_file


@contextmanager
def saving(path: Path) -> Iterator[BinaryIO]:
    """The file appears whole or not at all."""
    partial = path.with_name(f"{path.name}.partial")
    try:
        with partial.open("wb") as file:
            yield file
        replace_file(partial, path)
    except OSError as error:
        raise CANNOT_WRITE(file=path, reason=error.strerror) from None
    finally:
        with suppress(OSError):
            partial.unlink()
