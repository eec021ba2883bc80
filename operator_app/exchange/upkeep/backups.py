"""Chooses the files that go into a backup, and makes one on schedule."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from operator_app.core.causes.upkeep import BACKED_UP, BACKUP_FAILED
from operator_app.core.connector import load_all
from operator_app.core.cycle import Cycle
from operator_app.core.problems import Trouble
from operator_app.core.registry import CONNECTORS
from operator_app.exchange.workers.runtime import Runtime
from operator_app.host.control import address_file
from operator_app.host.machine import MB
from operator_app.store import Store, backups
from operator_app.store.health import Role

BACKUP = "backup"
HOUR = 3600.0
LONGEST_REST = 60.0
AFTER_FAILURE = 600.0
OUTSIDE_HANDLERS = "handler-copies"  # the folder of the home to which a restore brings them

_PASSING = (".lock", ".partial", *backups.SIDE_FILES)  # the endings of files that a process makes


def back_up(
    store: Store, target: Path, spare_bytes: int = 0, is_called_off: Callable[[], bool] = bool
) -> None:
    now = store.clock.now()
    # Asked before the database is copied: what was needless then is needless to the copy too.
    files = partial(_files, store, _left_out(store))
    backups.write(store.database, target, now, files, spare_bytes, is_called_off)
    store.notes.put(backups.TOPIC, {"last": str(now)})


def last_backup(store: Store) -> float | None:
    last = store.notes.get(backups.TOPIC, "last")
    return float(last) if last else None


def scheduled_folder(store: Store) -> Path:
    return store.home.path / Path(store.notes.settings().upkeep.backup_folder).expanduser()


def stem_of(store: Store) -> str:
    """Nodes may share a folder for their backups."""
    return re.sub(r"[^\w.-]", "_", store.notes.settings().node[:60]) or "home"


def _left_out(store: Store) -> set[Path]:
    home = store.home
    paths = {home.database, address_file(home), home.path / "logs", home.path / backups.FOLDER}
    for needless in load_all(each.queue.not_backed_up for each in CONNECTORS if each.queue):
        paths.update(needless(store))
    return paths


def _files(store: Store, left_out: set[Path]) -> dict[str, Path]:
    """All the files in the home, and the handlers that lie outside it."""
    home, found = store.home.path, {}
    for root, folders, names in os.walk(home):
        folders[:] = [f for f in folders if f != "__pycache__" and Path(root, f) not in left_out]
        for path in (Path(root, name) for name in names if not name.endswith(_PASSING)):
            if path not in left_out and path.is_file():
                found[path.relative_to(home).as_posix()] = path
    settings = store.notes.settings()
    for node in settings.local_nodes:
        for path in ((home / file).resolve() for file in settings.of_node(node).handlers.files):
            if path.is_file() and not path.is_relative_to(home):
                found[Path(OUTSIDE_HANDLERS, node, path.name).as_posix()] = path
    return found


class BackupWorker(Cycle):
    """Makes a backup when one is due, and removes the oldest scheduled ones."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._store = runtime.store
        self._stopping = False
        self._looked = False

    @property
    def settled(self) -> bool:
        return self._looked

    def interrupt(self) -> None:
        self._stopping = True

    def step(self) -> float:
        runtime, store = self._runtime, self._store
        interval = runtime.settings.upkeep.backup_hours * HOUR
        rest = self._rest(interval) if interval else LONGEST_REST
        if rest <= 0:
            breaker = runtime.breaker(BACKUP, Role.WORK)
            rest = breaker.wait()
            if not rest:
                self._try()
        elif store.health.get(BACKUP, Role.WORK).problem:
            runtime.forget_health(BACKUP, Role.WORK)
        self._looked = True
        return min(rest, LONGEST_REST)

    def _rest(self, interval: float) -> float:
        notes, now = self._store.notes, self._store.clock.now()
        since = notes.get(backups.TOPIC, "scheduled")
        if since is None or float(since) > now:  # a new home, or the clock went back
            notes.put(backups.TOPIC, {"scheduled": (since := str(now))})
        return float(since) + interval - now

    def _try(self) -> None:
        store, breaker = self._store, self._runtime.breaker(BACKUP, Role.WORK)
        try:
            target = self._back_up()
        except backups.Abandoned:
            return
        except Trouble as trouble:
            breaker.failed(replace(trouble.problem, retry_after=AFTER_FAILURE))
            return
        store.notes.put(backups.TOPIC, {"scheduled": str(store.clock.now())})
        store.journal.write(BACKED_UP.problem(file=target), about=BACKUP)
        self._runtime.forget_health(BACKUP, Role.WORK)

    def _back_up(self) -> Path:
        store, settings = self._store, self._runtime.settings.upkeep
        stem = f"scheduled-{stem_of(store)}"
        ours = f"{stem}-{'[0-9]' * 8}-{'[0-9]' * 6}Z.db"
        try:
            folder = scheduled_folder(store)
            folder.mkdir(0o700, exist_ok=True)  # no parents: those may be a drive that is away
            for left_by_crash in folder.glob(f"{ours}.*.partial*"):
                left_by_crash.unlink()
            earlier = sorted(folder.glob(ours), reverse=True)
            target = backups.dated(folder, stem, store.clock.now())
            back_up(store, target, 2 * settings.least_free_mb * MB, lambda: self._stopping)
        except (OSError, ValueError, RuntimeError) as error:  # the last two for an impossible name
            reason = getattr(error, "strerror", error)
            raise BACKUP_FAILED(file=settings.backup_folder, reason=reason) from None
        for old in earlier[settings.backups_kept - 1 :]:
            with suppress(OSError):  # someone is reading it; it goes next time
                old.unlink()
        return target
