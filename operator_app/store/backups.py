"""Writes a backup: one SQLite file with the database, and the home's other files in a table."""

import os
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

import apsw

from operator_app.core.causes.home import DAMAGED_HOME
from operator_app.core.causes.upkeep import (
    BACKUP_FAILED,
    FILE_NOT_BACKED_UP,
    NO_ROOM_FOR_BACKUP,
    WOULD_OVERWRITE,
)
from operator_app.host.machine import free_bytes, replace_file, sync_folder
from operator_app.host.sqlite_locks import reading
from operator_app.store.database import BUSY_TIMEOUT, DAMAGE, Database, damage_in

FOLDER = "backups"  # in the home
TOPIC = "backups"  # of the notes on when the "last" and the last "scheduled" one were made
PAGES_A_STEP = 4096
PIECE_BYTES = 4 * 2**20
SQLITE_HEADER = b"SQLite format 3\0"
SIDE_FILES = ("-journal", "-wal", "-shm", "-knock")  # what lies beside a database that is in use

Listing = Callable[[], Mapping[str, Path]]  # the files as they are now, by their names in the home

_MARK = b"ExOp"  # SQLite's application id, by which a backup is known
_MARK_OFFSET = 68
_SMALLEST_PAGE = 512
_TABLES = """CREATE TABLE backup (taken REAL NOT NULL);
    CREATE TABLE backup_file (name TEXT NOT NULL, piece BLOB NOT NULL)"""


class Abandoned(Exception):
    """The backup was called off, and has left nothing behind."""


def dated(folder: Path, stem: str, now: float) -> Path:
    """A name that is free, and sorts by time."""
    while (
        path := folder / f"{stem}-{time.strftime('%Y%m%d-%H%M%SZ', time.gmtime(now))}.db"
    ).exists():
        now += 1
    return path


def write(
    database: Database,
    target: Path,
    now: float,
    files: Listing = dict,
    spare_bytes: int = 0,
    is_called_off: Callable[[], bool] = bool,
) -> None:
    """The target appears whole and checked, or stays as it was."""
    try:
        _refuse_to_overwrite(database, target)
        with scratch(target) as unfinished:
            needed = database.size() + sum(map(_size_of, files().values())) + spare_bytes
            if free_bytes(target.parent) < needed:
                raise NO_ROOM_FOR_BACKUP(folder=target.parent)
            with closing(apsw.Connection(str(unfinished))) as copy:
                with database.reader() as source:
                    copy_pages(source, copy, is_called_off)
                copy.pragma("journal_mode", "delete")  # one file, which opens on any drive
                if damage := damage_in(copy, "quick_check", is_called_off):
                    raise DAMAGED_HOME(file=database.path, detail=damage)
                with copy:
                    copy.pragma("application_id", int.from_bytes(_MARK))
                    copy.execute(_TABLES)
                    copy.execute("INSERT INTO backup VALUES (?)", (now,))
                    _pack(copy, unfinished, files, is_called_off)
            if is_called_off():
                raise Abandoned
            replace_file(unfinished, target)
        sync_folder(target.parent)
    except DAMAGE as error:
        raise DAMAGED_HOME(file=database.path, detail=str(error)) from None
    except (OSError, apsw.Error) as error:
        raise BACKUP_FAILED(file=target, reason=getattr(error, "strerror", error)) from None


def copy_pages(
    source: apsw.Connection, target: apsw.Connection, is_called_off: Callable[[], bool] = bool
) -> None:
    """One snapshot of the source, in one transaction of the target."""
    with source:
        source.pragma("schema_version")  # or each write to the source would start the copy anew
        with target.backup("main", source, "main") as backup:
            while not backup.step(PAGES_A_STEP):
                if is_called_off():
                    raise Abandoned


def copy_database(source: Path, target: Path, is_called_off: Callable[[], bool] = bool) -> None:
    """Copies a database that may be in use. A plain copy of its file would be torn."""
    with (
        closing(apsw.Connection(str(source), apsw.SQLITE_OPEN_READONLY)) as original,
        closing(apsw.Connection(str(target))) as copy,
    ):
        original.set_busy_timeout(int(BUSY_TIMEOUT * 1000))
        copy.set_busy_timeout(int(BUSY_TIMEOUT * 1000))
        copy_pages(original, copy, is_called_off)


@contextmanager
def scratch(target: Path) -> Iterator[Path]:
    """An empty, private file beside the target, for SQLite to work in."""
    path = target.with_name(f"{target.name}.{os.getpid()}.partial")
    os.close(os.open(path, os.O_CREAT | os.O_TRUNC | os.O_WRONLY, 0o600))
    try:
        yield path
    finally:
        for suffix in ("", *SIDE_FILES):
            Path(f"{path}{suffix}").unlink(missing_ok=True)


def _refuse_to_overwrite(database: Database, target: Path) -> None:
    if not target.exists():
        return
    if target.is_file() and not str(target.resolve()).startswith(str(database.path)):
        with reading(target) as file:
            head = file.read(_MARK_OFFSET + len(_MARK))
        if not head or head[_MARK_OFFSET:] == _MARK:
            return
    raise WOULD_OVERWRITE(file=target)


def _pack(
    copy: apsw.Connection, beside: Path, files: Listing, is_called_off: Callable[[], bool]
) -> None:
    """Adds the files to the backup. Databases go first, so that all files that they name follow."""

    def add(name: str, path: Path) -> None:
        with path.open("rb") as file:
            insert = "INSERT INTO backup_file VALUES (?, ?)"
            copy.execute(insert, (os.fsencode(name), file.read(PIECE_BYTES)))
            for piece in iter(partial(file.read, PIECE_BYTES), b""):
                if is_called_off():
                    raise Abandoned
                copy.execute(insert, (os.fsencode(name), piece))

    for name, path in files().items():
        with _blaming(path):
            header = _header_of(path)
            if header.startswith(SQLITE_HEADER) and not header.startswith(_MARK, _MARK_OFFSET):
                with scratch(beside) as snapshot:
                    copy_database(path, snapshot, is_called_off)
                    _check(snapshot, is_called_off)
                    add(name, snapshot)
    for name, path in files().items():
        if is_called_off():
            raise Abandoned
        with _blaming(path):
            if not _header_of(path).startswith(SQLITE_HEADER):
                add(name, path)


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """Names the file that cannot be read. One that was removed meanwhile is not missed."""
    try:
        yield
    except (OSError, apsw.CantOpenError, apsw.BusyError, *DAMAGE) as error:
        if path.exists():
            reason = getattr(error, "strerror", error)
            raise FILE_NOT_BACKED_UP(file=path, reason=reason) from None


def _check(database: Path, is_called_off: Callable[[], bool]) -> None:
    with closing(apsw.Connection(str(database))) as connection:
        if damage := damage_in(connection, "quick_check", is_called_off):
            raise apsw.CorruptError(damage)


def _header_of(path: Path) -> bytes:
    """Empty for a file that by its size is no database, which spares opening each picture."""
    size = path.stat().st_size
    if not size or size % _SMALLEST_PAGE:
        return b""
    with reading(path) as file:
        return file.read(_MARK_OFFSET + len(_MARK))


def _size_of(path: Path) -> int:
    """What a file adds to a backup. An earlier backup adds nothing."""
    with suppress(OSError):
        return 0 if _header_of(path).startswith(_MARK, _MARK_OFFSET) else path.stat().st_size
    return 0
