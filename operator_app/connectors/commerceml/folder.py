"""The watched folder. A file is moved into the queue once nobody writes to it any more."""

import errno
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from operator_app.connectors.commerceml import causes, files, names, packet
from operator_app.connectors.commerceml.exports import Part, Source
from operator_app.connectors.commerceml.runs import Runs
from operator_app.core.problems import Kind, Trouble
from operator_app.core.settings.root import Settings
from operator_app.store import Store

SETTLING = 1.0  # seconds for which a file must stay the same
GROWTH_TIMEOUT = 300.0  # seconds after which one that breaks off counts as broken, at the least

Signature = tuple[int, int]


@dataclass
class _Sighting:
    path: Path
    signature: Signature
    since: float
    breaks_off: bool = False
    locked: bool = False  # as by its writer on Windows
    taken: bool = False  # but not yet removed


class WatchedFolder:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._settings = settings
        self._path = (store.home.path / Path(settings.exports.folder).expanduser()).resolve()
        self._runs = Runs(store, Source.FOLDER, settings.exports.quiet_period)
        self._seen: dict[str, _Sighting] = {}
        self._left_behind: Trouble | None = None  # why this look could not take a file

    @property
    def is_settling(self) -> bool:
        """Whether a file is there that may be ready at the next look."""
        return any(not (seen.breaks_off or seen.taken) for seen in self._seen.values())

    def look(self) -> bool:
        """Whether anything was taken. Raises Trouble if the folder cannot be used."""
        self._left_behind = None
        try:
            self._scan()
            since = self._store.clock.steady() - GROWTH_TIMEOUT
            if any(not seen.taken and seen.since > since for seen in self._seen.values()):
                self._runs.note_sender_heard()
            self._take_settled()
            taken = {name: seen for name, seen in self._seen.items() if seen.taken}
            for name, seen in taken.items():
                if _signature(seen.path) == seen.signature:  # else the next one is there
                    seen.path.unlink()
                del self._seen[name]
        except OSError as error:
            raise causes.FOLDER_AWAY(folder=self._path, reason=error.strerror) from None
        if self._left_behind and not taken:
            raise causes.FOLDER_AWAY(folder=self._path, reason=self._left_behind)
        return bool(taken)

    def _scan(self) -> None:
        home = self._store.home
        for own in (
            home.path / "exports",
            (home.path / self._settings.storefront.pictures).resolve(),
        ):
            if own.is_relative_to(self._path) or self._path.is_relative_to(own):
                raise causes.FOLDER_HOLDS_HOME(folder=self._path)
        os.scandir(self._path).close()  # a walk passes over a folder that is not there
        known, self._seen = self._seen, {}
        now = self._store.clock.steady()  # the same for all, so that they are taken together
        for name, path in files.files_under(self._path):
            wanted = names.is_document(name) or (names.is_attachment(name) and names.is_safe(name))
            if wanted and not names.is_hidden(name) and (signature := _signature(path)):
                seen = known.get(name)
                if seen is None or seen.signature != signature:
                    seen = _Sighting(path, signature, now)
                self._seen[name] = seen

    def _take_settled(self) -> None:
        now = self._store.clock.steady()
        fresh = {name: seen for name, seen in self._seen.items() if not seen.taken}
        settled = {name: seen for name, seen in fresh.items() if now - seen.since >= SETTLING}
        for folder in {seen.path.parent for seen in settled.values()}:
            if not os.access(folder, os.W_OK):  # or its files would be taken again and again
                raise causes.FOLDER_AWAY(folder=folder, reason=os.strerror(errno.EACCES))
        # Nothing in a picture shows that it is whole, so pictures wait until all is still.
        pictures = [name for name in settled if names.is_attachment(name)]
        groups = [pictures] if pictures and len(settled) == len(fresh) else []
        for name in sorted(filter(names.is_document, settled), key=names.in_order):
            if self._is_due(name, settled[name], now):
                groups.append([name])

        taken = []
        with packet.unless_queued(self._store) as parts:
            for group in groups:
                if kept := self._keep(group):
                    parts += kept
                    taken += group
            if parts:
                self._runs.take(parts)
        for name in taken:
            self._seen[name].taken = True

    def _is_due(self, name: str, seen: _Sighting, now: float) -> bool:
        if not seen.breaks_off or seen.locked:
            defect = packet.defect_of(name, seen.path)
            seen.breaks_off = defect is not None and defect.at_end
            seen.locked = defect is not None and defect.problem.code == causes.FILE_AWAY.code
        patience = max(GROWTH_TIMEOUT, self._settings.exports.quiet_period)
        return not seen.breaks_off or now - seen.since >= patience

    def _keep(self, group: list[str]) -> list[Part]:
        """No parts if the files changed meanwhile, or cannot be read."""
        store, named = self._store, [(name, self._seen[name].path) for name in group]
        try:
            parts = packet.keep(store, named, self._settings.exports.size_limit, digests=True)
        except Trouble as trouble:
            if trouble.problem.kind is Kind.OUTAGE:
                raise
            if trouble.problem.code == causes.FILE_AWAY.code or names.is_attachment(group[0]):
                self._left_behind = trouble
                return []
            parts = [packet.keep_refused(store, *named[0], trouble.problem)]
        if any(_signature(path) != self._seen[name].signature for name, path in named):
            packet.discard(store, parts)
            return []
        return parts


def _signature(path: Path) -> Signature | None:
    with suppress(FileNotFoundError):
        status = path.stat()
        return status.st_size, status.st_mtime_ns
    return None
