"""Keeps this process from undoing its own locks on SQLite files.

Outside Windows a lock belongs to the whole process: it keeps out no other part of that process,
and closing any descriptor of the file cancels it. SQLite copes by keeping a table of its open
files, but APSW and the standard `sqlite3` module are two libraries, with a table each. One would
take itself for a file's last user and delete the write-ahead log that the other is writing to.
See https://sqlite.org/howtocorrupt.html, sections 2.2 and 2.3.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import unquote, urlsplit

import apsw

# The members of `struct sqlite3_vfs`, version 3, after its three integers and in their order.
_VFS_POINTERS = (
    *("pNext", "zName", "pAppData", "xOpen", "xDelete", "xAccess", "xFullPathname", "xDlOpen"),
    *("xDlError", "xDlSym", "xDlClose", "xRandomness", "xSleep", "xCurrentTime", "xGetLastError"),
    *("xCurrentTimeInt64", "xSetSystemCall", "xGetSystemCall", "xNextSystemCall"),
)
_HEADER = b"SQLite format 3\0"
_OLDEST_SQLITE = (3, 31, 1)  # older ones pass file names to a VFS in another layout


def share_with_sqlite3() -> None:
    """Makes `sqlite3` open files through APSW's file layer (VFS), so that there is one table.

    It holds for connections made afterwards, so call it once, before any code of the user's runs.
    """
    if sys.platform == "win32":
        return
    try:
        import _sqlite3
        import sqlite3
    except ImportError:  # a Python built without it
        return
    import ctypes

    library = ctypes.CDLL(getattr(_sqlite3, "__file__", None))
    if sqlite3.sqlite_version_info >= _OLDEST_SQLITE and hasattr(library, "sqlite3_vfs_register"):
        _register_vfs(library)
    else:
        _keep_libraries_apart()


@contextmanager
def reading(path: Path) -> Iterator[BinaryIO]:
    """Opens a file that the user has named, and which may therefore be a database in use."""
    descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    try:
        with open(descriptor, "rb", closefd=False) as file:
            yield file
    finally:
        # If it is one, the descriptor stays open until the process ends, and the locks hold.
        if not _is_in_use(path, descriptor):
            os.close(descriptor)


def _is_in_use(path: Path, descriptor: int) -> bool:
    """Whether closing the descriptor could cancel locks that this process has on a database."""
    if sys.platform == "win32":
        return False
    with suppress(OSError):  # such as a folder or a pipe
        if path.name.endswith("-shm") or _HEADER.startswith(os.pread(descriptor, len(_HEADER), 0)):
            return bool(_descriptors_of(os.fstat(descriptor)) - {descriptor})
    return False


def _descriptors_of(file: os.stat_result) -> set[int]:
    """Those that this process has open."""
    found = set()
    for name in Path("/dev/fd").glob("[0-9]*"):
        with suppress(OSError):  # closed since the listing
            if os.path.samestat(file, os.fstat(int(name.name))):
                found.add(int(name.name))
    return found


def _register_vfs(library: Any) -> None:
    import ctypes

    class Vfs(ctypes.Structure):
        _fields_ = (
            *((name, ctypes.c_int) for name in ("iVersion", "szOsFile", "mxPathname")),
            *((name, ctypes.c_void_p) for name in _VFS_POINTERS),
        )

    # SQLite's own memory, as Python frees its own before the last connection has closed.
    library.sqlite3_malloc.restype = library.sqlite3_mprintf.restype = ctypes.c_void_p
    members = next(vfs for vfs in apsw.vfs_details() if vfs["zName"] == "unix")
    members |= {"iVersion": 3, "pNext": 0, "zName": library.sqlite3_mprintf(b"unix")}
    vfs = Vfs.from_address(library.sqlite3_malloc(ctypes.sizeof(Vfs)))
    for name, *_ in Vfs._fields_:
        setattr(vfs, name, members[name])
    library.sqlite3_vfs_register(ctypes.byref(vfs), 1)  # 1: as the default


def _keep_libraries_apart() -> None:
    """For a Python whose SQLite cannot be given a VFS: a file is open in one library at a time."""
    libraries: dict[tuple[int, int], str] = {}

    def admit(library: str, name: str, own_descriptors: int) -> None:
        with suppress(OSError):  # a new file, or a database in memory
            file = Path(name).stat()
            other = libraries.get((file.st_dev, file.st_ino), library)
            if other != library and len(_descriptors_of(file)) > own_descriptors:
                raise RuntimeError(
                    f"in this Python, {library} cannot safely open {name} while {other} has it "
                    "open: use context.database or apsw in place of sqlite3"
                )
            libraries[file.st_dev, file.st_ino] = library

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "sqlite3.connect":
            name = os.fsdecode(arguments[0])
            admit("sqlite3", unquote(urlsplit(name).path) if name.startswith("file:") else name, 0)

    sys.addaudithook(audit)
    apsw.connection_hooks.append(lambda connection: admit("apsw", connection.filename, 1))
