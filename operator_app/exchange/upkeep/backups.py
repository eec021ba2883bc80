"""What goes into a backup, and the chore that makes one on schedule."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from operator_app.connectors.commerceml import files
from operator_app.connectors.commerceml.export_store import PURGED, Exports
from operator_app.connectors.commerceml.exports import ExportState
from operator_app.core.causes.upkeep import BACKED_UP, BACKUP_FAILED
from operator_app.core.cycle import Cycle
from operator_app.core.problems import Trouble
from operator_app.exchange.workers.runtime import Runtime
from operator_app.host.machine import MB
from operator_app.store import Store, backups
from operator_app.store.health import Role

BACKUP = "backup"
HOUR = 3600.0
LONGEST_REST = 60.0
AFTER_FAILURE = 600.0


def back_up(
    store: Store, target: Path, spare_bytes: int = 0, is_called_off: Callable[[], bool] = bool
) -> None:
    now = store.clock.now()
    backups.write(store.database, target, now, partial(_files, store), spare_bytes, is_called_off)
    files.sync_folder(target.parent)
    store.notes.put(backups.TOPIC, {"last": str(now)})


def last_backup(store: Store) -> float | None:
    last = store.notes.get(backups.TOPIC, "last")
    return float(last) if last else None


def scheduled_folder(store: Store) -> Path:
    return store.home.path / Path(store.notes.settings().upkeep.backup_folder).expanduser()


def stem_of(store: Store) -> str:
    """Nodes may share a folder for their backups."""
    return re.sub(r"[^\w.-]", "_", store.notes.settings().node[:60]) or "home"


def _files(store: Store) -> Iterator[Path]:
    """What the database needs beside it: the user's scripts, and exports not yet applied."""
    home = store.home
    handlers = [(home.path / file).resolve() for file in store.notes.settings().handlers.files]
    folders = {home.path, *(file.parent for file in handlers if file.is_relative_to(home.path))}
    for folder in folders:
        yield from filter(Path.is_file, folder.glob("*.py"))
    unfinished = Exports(store).newest(set(ExportState) - set(PURGED))
    for packet in {part.file.partition("/")[0] for each in unfinished for part in each.parts}:
        if packet:
            yield from (path for _, path in files.files_under(files.kept_path(home, packet)))


class BackupWorker(Cycle):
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
        folder, stem = scheduled_folder(store), f"scheduled-{stem_of(store)}"
        ours = f"{stem}-{'[0-9]' * 8}-{'[0-9]' * 6}Z.db"
        try:
            folder.mkdir(0o700, exist_ok=True)  # no parents: those may be a drive that is away
            for left_by_crash in folder.glob(f"{ours}.*.partial*"):
                left_by_crash.unlink()
            earlier = sorted(folder.glob(ours), reverse=True)
            target = backups.dated(folder, stem, store.clock.now())
            back_up(store, target, 2 * settings.least_free_mb * MB, lambda: self._stopping)
        except OSError as error:
            raise BACKUP_FAILED(file=folder, reason=error.strerror) from None
        for old in earlier[settings.backups_kept - 1 :]:
            with suppress(OSError):  # someone is reading it; it goes next time
                old.unlink()
        return target
