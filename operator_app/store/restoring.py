"""Putting a backup in the database's place.

Its pages go in through SQLite, as one transaction, so a process that has the home open simply
sees the new content. Swapping files under such a process would damage both databases.
"""

import os
import shutil
from contextlib import closing, suppress
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import apsw

from operator_app.core.causes.upkeep import NEWER_BACKUP, NOT_A_BACKUP, RESTORE_FAILED, RESTORED
from operator_app.core.clock import Clock
from operator_app.core.states import Actor
from operator_app.host.home import Home
from operator_app.store import backups
from operator_app.store.database import DAMAGE, PATIENCE, Database, damage_in, require_local
from operator_app.store.journal import Journal
from operator_app.store.migrations import MIGRATIONS
from operator_app.store.notes import Notes
from operator_app.store.origin import Origin

_PIECE_BYTES = 2**16  # SQLite's own file reads no more at once


def restore(home: Home, file: Path, clock: Clock) -> Path | None:
    """For whoever holds the engine's lock. Returns where the replaced database is kept."""
    require_local(home.path)
    home.keep_private()
    try:
        with backups.scratch(home.database) as staged:
            taken = _stage(home, file, staged)
            with closing(Database(staged, MIGRATIONS)) as database:
                Origin(Notes(database), home).note_restored(taken, clock.now())
                Journal(database, clock).write(RESTORED.problem(file=file), actor=Actor.OPERATOR)
                kept = _keep_replaced(home, clock)
                with database.reader() as source:
                    _replace(home, source)
    except (OSError, apsw.Error) as error:
        raise RESTORE_FAILED(reason=getattr(error, "strerror", error)) from None
    return kept


def _stage(home: Home, file: Path, staged: Path) -> float:
    """Checks the backup, and copies it without its own tables; returns when it was taken."""
    with closing(apsw.Connection(str(staged))) as copy:
        try:
            with closing(apsw.Connection(str(file), apsw.SQLITE_OPEN_READONLY)) as source:
                backups.copy_pages(source, copy)
            if copy.pragma("user_version") > len(MIGRATIONS):
                raise NEWER_BACKUP(file=file)
            if damage := damage_in(copy, "integrity_check"):
                raise NOT_A_BACKUP(file=file, detail=damage)
            # A database that was copied by hand is as old as its last trace of work.
            taken: float = copy.execute(
                """SELECT max((SELECT coalesce(max(last), 0) FROM journal),
                    coalesce((SELECT created FROM message ORDER BY id DESC LIMIT 1), 0))"""
            ).get
            if copy.table_exists("main", "backup"):
                taken = copy.execute("SELECT taken FROM backup").get
                _unpack(copy, home)
                copy.execute("DROP TABLE backup; DROP TABLE backup_file; PRAGMA application_id = 0")
        except (*DAMAGE, apsw.SQLError, apsw.CantOpenError) as error:
            raise NOT_A_BACKUP(file=file, detail=str(error)) from None
    return taken


def _unpack(copy: apsw.Connection, home: Home) -> None:
    """Only what is missing: a handler that was edited since the backup stays as it is."""
    rows = copy.execute("SELECT name, piece FROM backup_file ORDER BY rowid")
    for name, pieces in groupby(rows, itemgetter(0)):
        path = (home.path / name).resolve()
        if path.exists() or not path.is_relative_to(home.path):
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        with backups.scratch(path) as unfinished:
            with unfinished.open("wb") as file:
                file.writelines(piece for _, piece in pieces)
                file.flush()
                os.fsync(file.fileno())
            unfinished.replace(path)


def _keep_replaced(home: Home, clock: Clock) -> Path | None:
    if not home.database.exists():
        return None
    kept = backups.dated(home.folder(backups.FOLDER), "replaced", clock.now())
    with backups.scratch(kept) as unfinished:
        try:
            with (
                closing(apsw.Connection(str(home.database), apsw.SQLITE_OPEN_READONLY)) as live,
                closing(apsw.Connection(str(unfinished))) as copy,
            ):
                backups.copy_pages(live, copy)
        except DAMAGE:
            _copy_bytes(home.database, unfinished)
            with suppress(FileNotFoundError):
                shutil.copy(f"{home.database}-wal", f"{kept}-wal")
        unfinished.replace(kept)
    return kept


def _copy_bytes(database: Path, target: Path) -> None:
    """Through SQLite's file layer: closing a plain file would cancel this process's locks on it."""
    flags = [apsw.SQLITE_OPEN_READONLY | apsw.SQLITE_OPEN_MAIN_DB, 0]
    source = apsw.VFSFile("", str(database), flags)
    try:
        with target.open("wb") as file:
            size = source.xFileSize()
            for start in range(0, size, _PIECE_BYTES):
                file.write(source.xRead(min(_PIECE_BYTES, size - start), start))
            file.flush()
            os.fsync(file.fileno())
    finally:
        source.xClose()


def _replace(home: Home, source: apsw.Connection) -> None:
    if not home.database.exists():
        home.database.touch(0o600)
    with closing(apsw.Connection(str(home.database))) as live:
        live.set_busy_timeout(int(PATIENCE * 1000))
        try:
            backups.copy_pages(source, live)
        except DAMAGE:
            live.config(apsw.SQLITE_DBCONFIG_RESET_DATABASE, 1)
            live.execute("VACUUM")
            live.config(apsw.SQLITE_DBCONFIG_RESET_DATABASE, 0)
            backups.copy_pages(source, live)
        live.pragma("wal_checkpoint", "passive")
