"""Connects to the storefront's database, and keeps its tables up to date."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import peewee

from operator_app.connectors.commerceml import causes, schema
from operator_app.connectors.commerceml.settings import StorefrontSettings
from operator_app.host import sql_url
from operator_app.host.home import Home
from operator_app.host.secrets import Secrets

PAGE_BYTES = 16384
CACHE_KB = 8 * 2**10
BATCH_CACHE_KB = 4 * 2**10
WAL_KEPT_BYTES = 16 * 2**20
_WRITERS_LOCK = 0x45584F50  # PostgreSQL's advisory lock, against a second home on one storefront


class _RolledBack(Exception):
    pass


class Storefront:
    """Holds one thread's connection, opened at first use. Parameters are marked with `?`."""

    def __init__(self, settings: StorefrontSettings, home: Home, secrets: Secrets) -> None:
        self._database: Any = sql_url.open_database(
            settings.url, home, secrets, "storefront", create=True
        )
        self._is_postgres = isinstance(self._database, peewee.PostgresqlDatabase)
        self.dialect = schema.POSTGRES if self._is_postgres else schema.SQLITE

    def close(self) -> None:
        sql_url.disconnect(self._database)

    def run(self, sql: str, *params: object) -> int:
        """Returns how many rows the statement wrote."""
        return int(self._database.rows_affected(self._execute(sql, params)))

    def rows(self, sql: str, *params: object) -> list[tuple[Any, ...]]:
        return list(self._execute(sql, params))

    def value(self, sql: str, *params: object) -> Any:
        return self.rows(sql, *params)[0][0]

    @contextmanager
    def reading(self) -> Iterator[bool]:
        """One consistent view. Gives False if nothing was ever written here."""
        mode = "REPEATABLE READ" if self._is_postgres else "DEFERRED"
        with self._troubles(), self._database.atomic(mode):
            yield self.version() > 0

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction, of which readers see nothing before its end."""
        with self._troubles():
            if not self._is_postgres:
                self._tune_sqlite()
            with self._database.atomic():
                if self._is_postgres:
                    self._tune_postgres()
                version = self.version()
                self._upgrade(version)
                for statement in schema.temporary(self.dialect):
                    self.run(statement)
                yield
                for statement in () if version else schema.INDEXES:  # quicker once the rows are in
                    self.run(statement)

    def check(self) -> None:
        """Raises Trouble unless the tables are there or can be made. Changes nothing."""
        with self.reading() as has_tables:
            if has_tables:
                return
        with suppress(_RolledBack), self.writing():
            raise _RolledBack

    def version(self) -> int:
        """Of the tables; 0 if there are none. Call it in a transaction."""
        version = int(self.value("SELECT version FROM sync_state")) if self._has_tables() else 0
        if version > schema.VERSION:
            raise causes.NEWER_STOREFRONT()
        return version

    def revision(self) -> int:
        """How many times exports were written here. All that version 1 wrote counts as once."""
        with self.reading():
            version = self.version()
            return version if version < 2 else int(self.value("SELECT revision FROM sync_state"))

    def next_revision(self) -> int:
        return int(self.value("UPDATE sync_state SET revision = revision + 1 RETURNING revision"))

    def newest_stamp(self) -> int:
        with self.reading() as has_tables:
            return int(self.value("SELECT newest FROM sync_state")) if has_tables else 0

    def clear(self, temporary_table: str) -> None:
        self.run(f"{'TRUNCATE' if self._is_postgres else 'DELETE FROM'} {temporary_table}")

    def _execute(self, sql: str, params: tuple[object, ...]) -> Any:
        return self._database.execute_sql(sql.replace("?", self._database.param), params)

    def _tune_sqlite(self) -> None:
        for pragma in (
            f"page_size = {PAGE_BYTES}",
            "journal_mode = wal",
            f"journal_size_limit = {WAL_KEPT_BYTES}",
            f"cache_size = -{CACHE_KB}",
            f"temp.cache_size = -{BATCH_CACHE_KB}",
        ):
            self.rows(f"PRAGMA {pragma}")

    def _tune_postgres(self) -> None:
        self.rows("SELECT pg_advisory_xact_lock(?)", _WRITERS_LOCK)
        # Tables grow within the transaction, unknown to the planner: keep it to their indexes.
        for feature in ("jit", "enable_hashjoin", "enable_mergejoin", "enable_seqscan"):
            self.run(f"SET LOCAL {feature} = off")
        self.run("SET LOCAL client_min_messages = warning")

    def _has_tables(self) -> bool:
        if self._is_postgres:
            return self.value("SELECT to_regclass('sync_state')") is not None
        return bool(self._database.table_exists("sync_state"))

    def _upgrade(self, version: int) -> None:
        try:
            for statement in schema.statements(self.dialect, version):
                self.run(statement)
        except Exception as error:
            refusal = causes.NOT_OUR_STOREFRONT(reason=sql_url.reason_of(error))
            raise sql_url.outage_of(self._database, error) or refusal from None

    @contextmanager
    def _troubles(self) -> Iterator[None]:
        try:
            with sql_url.outages(self._database):
                yield
        except Exception as error:
            if not sql_url.is_database_error(error):
                raise
            raise causes.STOREFRONT_REFUSED(reason=sql_url.reason_of(error)) from None
