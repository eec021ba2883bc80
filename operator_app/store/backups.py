"""Writing a backup: one SQLite file with the database, and the home's own files in a table."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

import apsw

from operator_app.core.causes.home import DAMAGED_HOME
from operator_app.core.causes.upkeep import BACKUP_FAILED, NO_ROOM_FOR_BACKUP, WOULD_OVERWRITE
from operator_app.host.machine import free_bytes
from operator_app.host.sqlite_locks import reading
from operator_app.store.database import DAMAGE, Database, damage_in

FOLDER = "backups"  # in the home
TOPIC = "backups"  # of the notes on when the "last" and the last "scheduled" one were made
PAGES_A_STEP = 4096
PIECE_BYTES = 4 * 2**20

_MARK = b"ExOp"  # SQLite's application id, by which a backup is known
_MARK_OFFSET = 68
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
    files: Callable[[], Iterable[Path]] = tuple,
    spare_bytes: int = 0,
    is_called_off: Callable[[], bool] = bool,
) -> None:
    """The target appears whole and checked, or stays as it was. `files` lie in the home."""
    try:
        _refuse_to_overwrite(database, target)
        with scratch(target) as unfinished:
            if free_bytes(target.parent) < database.size() + spare_bytes:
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
                    _pack(copy, database.path.parent, files(), is_called_off)
            if is_called_off():
                raise Abandoned
            unfinished.replace(target)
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


@contextmanager
def scratch(target: Path) -> Iterator[Path]:
    """An empty, private file beside the target, for SQLite to work in."""
    path = target.with_name(f"{target.name}.{os.getpid()}.partial")
    os.close(os.open(path, os.O_CREAT | os.O_TRUNC | os.O_WRONLY, 0o600))
    try:
        yield path
    finally:
        for suffix in ("", "-journal", "-wal", "-shm", "-knock"):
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
    copy: apsw.Connection, home: Path, files: Iterable[Path], is_called_off: Callable[[], bool]
) -> None:
    add = "INSERT INTO backup_file VALUES (?, ?)"
    for path in files:
        name = path.relative_to(home).as_posix()
        with suppress(FileNotFoundError), path.open("rb") as file:
            copy.execute(add, (name, file.read(PIECE_BYTES)))
            for piece in iter(partial(file.read, PIECE_BYTES), b""):
                if is_called_off():
                    raise Abandoned
                copy.execute(add, (name, piece))
