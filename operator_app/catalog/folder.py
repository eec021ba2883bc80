"""The watched folder. A file is moved into the queue once nobody writes to it any more."""

import errno
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from operator_app.catalog import files, names, packet
from operator_app.catalog.runs import Runs
from operator_app.core.causes import exports as causes
from operator_app.core.exports import Part, Source
from operator_app.core.problems import Kind, Trouble
from operator_app.core.settings import Settings
from operator_app.store import Store

SETTLING = 1.0  # seconds for which a file must stay the same
PATIENCE = 300.0  # seconds after which one that breaks off counts as broken, at the least

Signature = tuple[int, int]


@dataclass
class _Sighting:
    path: Path
    signature: Signature
    since: float
    breaks_off: bool = False
    taken: bool = False  # but not yet removed


class WatchedFolder:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._settings = settings
        self._path = (store.home.path / Path(settings.exports.folder).expanduser()).resolve()
        self._runs = Runs(store, Source.FOLDER, settings.exports.quiet_period)
        self._seen: dict[str, _Sighting] = {}

    @property
    def is_settling(self) -> bool:
        """Whether a file is there that may be ready at the next look."""
        return any(not (seen.breaks_off or seen.taken) for seen in self._seen.values())

    def look(self) -> bool:
        """Whether anything was taken. Raises Trouble if the folder cannot be used."""
        try:
            self._scan()
            if any(not seen.taken for seen in self._seen.values()):
                self._runs.note_sender_heard()
            self._take_settled()
            taken = {name: seen for name, seen in self._seen.items() if seen.taken}
            for name, seen in taken.items():
                if _signature(seen.path) == seen.signature:  # else the next one is there
                    seen.path.unlink()
                del self._seen[name]
        except OSError as error:
            raise causes.FOLDER_AWAY(folder=self._path, reason=error.strerror) from None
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
        for name, path in files.files_under(self._path):
            wanted = names.is_document(name) or names.is_attachment(name)
            if wanted and not names.is_hidden(name) and (signature := _signature(path)):
                seen = known.get(name)
                if seen is None or seen.signature != signature:
                    seen = _Sighting(path, signature, self._store.clock.steady())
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

        kept = [(group, self._keep(group)) for group in groups]
        kept = [(group, parts) for group, parts in kept if self._stayed(group, parts)]
        if not kept:
            return
        self._runs.take([part for _, parts in kept for part in parts])
        for name in (name for group, _ in kept for name in group):
            self._seen[name].taken = True

    def _is_due(self, name: str, seen: _Sighting, now: float) -> bool:
        if not seen.breaks_off:
            defect = packet.defect_of(name, seen.path)
            seen.breaks_off = defect is not None and defect.at_end
        patience = max(PATIENCE, self._settings.exports.quiet_period)
        return not seen.breaks_off or now - seen.since >= patience

    def _keep(self, group: list[str]) -> list[Part]:
        named = [(name, self._seen[name].path) for name in group]
        try:
            return packet.keep(self._store, named, self._settings.exports.size_limit, digests=True)
        except Trouble as trouble:
            if trouble.problem.kind is Kind.OUTAGE:
                raise
            if trouble.problem.code == causes.FILE_AWAY.code or names.is_attachment(group[0]):
                raise causes.FOLDER_AWAY(folder=self._path, reason=trouble) from None
            return [packet.keep_refused(self._store, *named[0], trouble.problem)]

    def _stayed(self, group: list[str], parts: list[Part]) -> bool:
        """Whether the files are still what was copied. If not, the copy goes."""
        sightings = (self._seen[name] for name in group)
        if all(_signature(seen.path) == seen.signature for seen in sightings):
            return True
        for part in parts[:1]:
            files.remove_tree(files.kept_path(self._store.home, part.file).parent)
        return False


def _signature(path: Path) -> Signature | None:
    with suppress(FileNotFoundError):
        status = path.stat()
        return status.st_size, status.st_mtime_ns
    return None
