"""The `System` interface over the tables that the settings name."""

import threading
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from typing import Any

from operator_app.connectors.sql.causes import SQL_CANNOT_SET_UP
from operator_app.connectors.sql.ledger import Ledger
from operator_app.connectors.sql.lending import lent_database
from operator_app.connectors.sql.objects import Objects
from operator_app.connectors.sql.postgres import Postgres
from operator_app.connectors.sql.schema import Schema
from operator_app.connectors.sql.script import CHANGES
from operator_app.connectors.sql.session import SqlSession, problem_of
from operator_app.connectors.sql.settings import SqlSettings
from operator_app.connectors.sql.sqlite import Sqlite
from operator_app.core.problems import Kind, Problem, Trouble
from operator_app.core.references import Ref
from operator_app.core.settings.root import Settings
from operator_app.core.system import Change, Pulled, Session, System
from operator_app.host.home import Home
from operator_app.host.secrets import Secrets
from operator_app.host.sql_url import disconnect, open_database, outages, reason_of
from operator_app.store import Store

CHANGES_AT_ONCE = 5000


class SqlSystem(System):
    is_transactional = True
    finds_in_bulk = True

    def __init__(self, settings: SqlSettings, home: Home, secrets: Secrets) -> None:
        self._tables = settings.tables
        self._database = open_database(settings.url, home, secrets, "system")
        self._dialect = (Sqlite if settings.is_sqlite else Postgres)(self._database)
        self._schema = Schema(self._dialect, settings.tables)
        self._ledger = Ledger(self._dialect, sqlite=settings.is_sqlite)
        self._lent = lent_database(self._dialect)
        self._set_up = False
        self._setting_up = threading.Lock()

    def check(self) -> None:
        """Also raises, as a refusal, where a table is not as the settings say."""
        with outages(self._database):
            self._dialect.describe("", CHANGES)
        self._schema.forget()
        for type in self._tables:
            with self._objects(type) as objects:
                objects.read([])

    def read(self, refs: Collection[Ref]) -> Mapping[Ref, bytes | Problem]:
        contents: dict[Ref, bytes | Problem] = {}
        for type, ids in _by_type(refs).items():
            with _aside() as problems, self._objects(type, snapshot=True) as objects:
                found = objects.read(objects.layout.possible(ids))
                contents |= {(type, id): content for id, content in found.items()}
            contents |= {(type, id): problem for problem in problems for id in ids}
        return contents

    def existing(self, refs: Collection[Ref]) -> set[Ref]:
        found: set[Ref] = set()
        for type, ids in _by_type(refs).items():
            with _aside(), self._objects(type) as objects:
                found.update((type, id) for id in objects.present(objects.layout.possible(ids)))
        return found

    def find(self, type: str, fields: Mapping[str, Any]) -> list[str]:
        return self.find_many(type, [fields])[0]

    def find_many(self, type: str, keys: Sequence[Mapping[str, Any]]) -> list[list[str]]:
        with self._objects(type) as objects:
            return objects.find(keys)

    def ids(self, type: str) -> Iterator[str]:
        with self._objects(type) as objects:
            yield from objects.ids()

    def accepts_id(self, type: str, id: str) -> bool:
        objects = self._schema.known(type)
        if objects is None:
            with _aside(), self._objects(type) as objects:
                pass
        # With no usable table any id will do: the write will say what is wrong.
        return objects is None or objects.layout.accepts(id)

    def stores(self, type: str) -> bool:
        return type in self._tables

    def exchanges(self, type: str) -> bool:
        return type in self._tables

    @contextmanager
    def session(self) -> Iterator[Session]:
        self._be_set_up()
        with closing(SqlSession(self._dialect, self._schema, self._ledger, self._lent)) as session:
            yield session
            session.commit()

    def pull(self, positions: Mapping[str, str]) -> Iterator[Pulled]:
        self._be_set_up()
        last = 0
        while True:
            with self._own_tables():
                rows = self._ledger.changes(last, CHANGES_AT_ONCE)
            if not rows:
                return
            latest = {(change.type, change.id): change for change in rows.values()}
            self._notice_marks(latest)
            yield Pulled(list(latest.values()), receipt=list(rows))
            last = max(rows)

    def _notice_marks(self, changes: Mapping[Ref, Change]) -> None:
        """Setting the column that marks a deletion is registered as an ordinary update."""
        for type, ids in _by_type(changes).items():
            if type in self._tables and self._tables[type].deleted:
                with _aside(), self._objects(type, snapshot=True) as objects:
                    present = objects.present(objects.layout.possible(ids))
                    for id in present - objects.present(present, marked_too=False):
                        changes[type, id].deleted = True

    def confirm(self, receipt: Any) -> None:
        with self._own_tables():
            self._ledger.forget(receipt)

    def close(self) -> None:
        disconnect(self._database)

    def _be_set_up(self) -> None:
        with self._setting_up:
            if not self._set_up:
                with self._own_tables():
                    self._ledger.create()
                self._set_up = True

    @contextmanager
    def _own_tables(self) -> Iterator[None]:
        try:
            with outages(self._database):
                yield
        except Trouble:
            raise
        except Exception as error:
            self._set_up = False
            raise SQL_CANNOT_SET_UP(reason=reason_of(error)) from None

    @contextmanager
    def _objects(self, type: str, *, snapshot: bool = False) -> Iterator[Objects]:
        """For reading. Whatever goes wrong leaves as Trouble."""
        with outages(self._database):
            try:
                with self._dialect.reading(snapshot=snapshot):
                    yield self._schema.objects(type)
            except Exception as error:
                self._schema.forget()
                raise Trouble(problem_of(self._dialect, error, type)) from None


@contextmanager
def _aside() -> Iterator[list[Problem]]:
    """Lets only an outage pass: what is wrong with one type concerns that type alone."""
    problems: list[Problem] = []
    try:
        yield problems
    except Trouble as trouble:
        if trouble.problem.kind is Kind.OUTAGE:
            raise
        problems.append(trouble.problem)


def _by_type(refs: Iterable[Ref]) -> dict[str, list[str]]:
    ids = defaultdict(list)
    for type, id in refs:
        ids[type].append(id)
    return ids


def open_system(settings: Settings, store: Store, secrets: Secrets) -> System:
    assert isinstance(settings.system, SqlSettings)
    return SqlSystem(settings.system, store.home, secrets)
