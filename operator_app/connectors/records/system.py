"""The record store as a local system."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from operator_app.core import codec
from operator_app.core.problems import Problem
from operator_app.core.references import Ref, comparable
from operator_app.core.settings.root import Settings
from operator_app.core.system import Done, Job, Session, System, Written
from operator_app.host.secrets import Secrets
from operator_app.store import Store


class RecordSystem(System):
    in_home = True

    def __init__(self, store: Store) -> None:
        self._store = store

    def check(self) -> None:
        """It is there whenever the home is."""

    def read(self, refs: Collection[Ref]) -> Mapping[Ref, bytes | Problem]:
        return self._store.records.read(refs)

    def existing(self, refs: Collection[Ref]) -> set[Ref]:
        return set(self.read(refs))

    def find(self, type: str, fields: Mapping[str, Any]) -> list[str]:
        wanted = [comparable(value) for value in fields.values()]
        return [
            id
            for id, content in self._store.records.find(type, fields)
            if [*map(comparable, map(codec.decode(content).get, fields))] == wanted
        ]

    def ids(self, type: str) -> Iterator[str]:
        return self._store.records.ids(type)

    @contextmanager
    def session(self) -> Iterator[Session]:
        with self._store.write():
            yield _RecordSession(self._store)


class _RecordSession(Session):
    def __init__(self, store: Store) -> None:
        self._store = store

    def write(self, jobs: Sequence[Job]) -> list[Done | Problem]:
        contents = {(write.type, write.id): write.content for job in jobs for write in job.writes}
        rows = self._store.objects.mark_present(contents)
        self._store.records.write([(rows[ref], ref[0], contents[ref]) for ref in contents])
        return [Done([Written(write.id, write.content) for write in job.writes]) for job in jobs]


def open_system(settings: Settings, store: Store, secrets: Secrets) -> System:
    return RecordSystem(store)
