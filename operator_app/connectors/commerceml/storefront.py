"""Connects to the storefront's database, and keeps its tables up to date."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from operator_app.connectors.commerceml import causes, schema
from operator_app.connectors.commerceml.settings import StorefrontSettings
from operator_app.host.home import Home
from operator_app.host.secrets import Secrets
from operator_app.host.sql import open_dialect
from operator_app.host.sql.dialect import is_database_error, reason_of

_WRITERS_LOCK = 0x45584F50  # makes two homes that share a storefront take turns


class _RolledBack(Exception):
    pass


class Storefront:
    """Holds one thread's connection, opened at first use. Parameters are marked with `?`."""

    def __init__(self, settings: StorefrontSettings, home: Home, secrets: Secrets) -> None:
        self._dialect = open_dialect(settings.url, home, secrets, "storefront", create=True)
        self.syntax = self._dialect.syntax

    def close(self) -> None:
        self._dialect.disconnect()

    def run(self, sql: str, *params: object) -> int:
        """Returns how many rows the statement wrote."""
        return int(self._dialect.database.rows_affected(self._execute(sql, params)))

    def rows(self, sql: str, *params: object) -> list[tuple[Any, ...]]:
        return list(self._execute(sql, params))

    def value(self, sql: str, *params: object) -> Any:
        return self.rows(sql, *params)[0][0]

    @contextmanager
    def reading(self) -> Iterator[bool]:
        """One consistent view. Gives False if nothing was ever written here."""
        with self._troubles(), self._dialect.snapshot():
            yield self.version() > 0

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction, of which readers see nothing before its end."""
        with self._troubles(), self._dialect.bulk_writing(_WRITERS_LOCK):
            version = self.version()
            self._upgrade(version)
            for statement in schema.temporary(self.syntax):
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
        """The version of the tables; 0 if there are none. Call it in a transaction."""
        if not self._dialect.has_table("sync_state"):
            return 0
        version = int(self.value("SELECT version FROM sync_state"))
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
        self._dialect.clear(temporary_table)

    def _execute(self, sql: str, params: tuple[object, ...]) -> Any:
        return self._dialect.run(sql.replace("?", self._dialect.param), *params)

    def _upgrade(self, version: int) -> None:
        try:
            for statement in schema.statements(self.syntax, version):
                self.run(statement)
        except Exception as error:
            refusal = causes.NOT_OUR_STOREFRONT(reason=reason_of(error))
            raise self._dialect.outage_of(error) or refusal from None

    @contextmanager
    def _troubles(self) -> Iterator[None]:
        try:
            with self._dialect.outages():
                yield
        except Exception as error:
            if not is_database_error(error):
                raise
            raise causes.STOREFRONT_REFUSED(reason=reason_of(error)) from None
