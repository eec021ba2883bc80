"""The door to the storefront's database."""

from collections.abc import Iterator
from contextlib import contextmanager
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


class Storefront:
    """One thread's connection, opened at first use. Statements mark their parameters with `?`."""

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
            yield self._has_tables()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction, of which readers see nothing before its end."""
        with self._troubles():
            if not self._is_postgres:
                self._tune_sqlite()
            with self._database.atomic():
                if self._is_postgres:
                    self._tune_postgres()
                if is_new := not self._has_tables():
                    self._make_tables()
                for statement in schema.temporary(self.dialect):
                    self.run(statement)
                yield
                for statement in schema.INDEXES if is_new else ():  # quicker once the rows are in
                    self.run(statement)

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

    def _make_tables(self) -> None:
        try:
            for statement in schema.statements(self.dialect):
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
