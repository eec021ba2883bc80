"""A peewee database from a URL: `postgresql://user@host/name` or `sqlite:///file`."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import apsw
import peewee
from playhouse.apsw_ext import APSWDatabase

from operator_app.core.causes.database import SQL_AWAY, SQL_BUSY
from operator_app.core.causes.home import NO_SECRET
from operator_app.core.problems import Trouble
from operator_app.host.home import Home
from operator_app.host.secrets import Secrets, scrub, variable_of

SQL_TIMEOUT = 10  # seconds to wait for a connection, or for another program's lock

# SQLSTATE classes and codes: connection, login, no such database, resources, shutdown, disk,
# a standby that takes no writes.
_POSTGRES_AWAY = ("08", "28", "3D", "53", "57P", "58", "25006")
_POSTGRES_BUSY = ("40", "55P03", "57014")  # deadlock, lock timeout, statement timeout
_SQLITE_AWAY = (
    apsw.CantOpenError,
    apsw.CorruptError,
    apsw.FullError,
    apsw.IOError,
    apsw.NotADBError,
    apsw.PermissionsError,
    apsw.ReadOnlyError,
)


class _Postgres(peewee.PostgresqlDatabase):
    """Asks for the password at each connection, so that a corrected one is picked up."""

    def __init__(self, url: str, secrets: Secrets, secret_name: str) -> None:
        super().__init__(url, prefer_psycopg3=True)
        self._secrets = secrets
        self._secret_name = secret_name

    def _connect(self) -> Any:
        import psycopg

        name = self._secret_name
        try:
            password = self._secrets.find(name)
            no_password = NO_SECRET(name=name, variable=variable_of(name))
        except Trouble as no_keyring:  # matters only if the server asks for a password
            password, no_password = None, no_keyring
        options: dict[str, Any] = {
            "application_name": "exchange-operator",
            "connect_timeout": SQL_TIMEOUT,
            "keepalives_idle": 30,  # notice a server that vanished without closing the socket
            "keepalives_interval": 10,
            "keepalives_count": 3,
        }
        try:
            options.update(psycopg.conninfo.conninfo_to_dict(self.database))
            options.update(password=password, client_encoding="utf8")
            connection = psycopg.connect(**options, autocommit=True)
            connection.execute(f"SET lock_timeout = '{SQL_TIMEOUT}s'")
        except psycopg.Error as error:
            if not password and error.pgconn is not None and error.pgconn.needs_password:
                raise no_password from None
            raise SQL_AWAY(database=self.database, reason=reason_of(error)) from None
        return connection


def open_database(
    url: str, home: Home, secrets: Secrets, secret_name: str, *, create: bool = False
) -> peewee.Database:
    """Connects at first use, once a thread. `create` allows a SQLite file that is not there yet."""
    if urlsplit(url).scheme != "sqlite":
        return _Postgres(url, secrets, secret_name)
    database: peewee.Database = APSWDatabase(
        str(sqlite_path(url, home)),
        flags=apsw.SQLITE_OPEN_READWRITE | (apsw.SQLITE_OPEN_CREATE if create else 0),
        timeout=SQL_TIMEOUT,
        lock_type="IMMEDIATE",
        returning_clause=True,
        pragmas={"synchronous": "full", "foreign_keys": "on"},
    )
    return database


def sqlite_path(url: str, home: Home) -> Path:
    """`sqlite:///shop.db` is in the home; `sqlite:////srv/a.db` and `sqlite:///C:/a.db` are not."""
    return home.path / unquote(url.partition("://")[2].removeprefix("/"))


def driver_error(error: BaseException) -> BaseException:
    """The driver's own error, which peewee wraps in one of its own."""
    while isinstance(error, peewee.PeeweeException) and hasattr(error, "orig"):
        error = error.orig
    return error


def is_database_error(error: BaseException) -> bool:
    return isinstance(error, peewee.PeeweeException | apsw.Error) or hasattr(error, "sqlstate")


def reason_of(error: BaseException) -> str:
    """The first line of the database's own words."""
    return scrub(str(driver_error(error)).strip().partition("\n")[0])


def outage_of(database: peewee.Database, error: BaseException) -> Trouble | None:
    """The outage that an error stands for, or None if the statement itself is at fault."""
    error = driver_error(error)
    state = getattr(error, "sqlstate", None) or ""
    lost = hasattr(error, "sqlstate") and not database.is_closed() and database.connection().closed
    if lost or state.startswith(_POSTGRES_AWAY) or isinstance(error, _SQLITE_AWAY):
        return SQL_AWAY(database=database.database, reason=reason_of(error))
    if state.startswith(_POSTGRES_BUSY) or isinstance(error, apsw.BusyError | apsw.LockedError):
        return SQL_BUSY(database=database.database, reason=reason_of(error))
    return None


@contextmanager
def outages(database: peewee.Database) -> Iterator[None]:
    """Turns a lost or busy database into Trouble; the thread's next query connects afresh.

    Put it around a transaction, not inside one. Other errors pass.
    """
    try:
        yield
    except Exception as error:
        outage = outage_of(database, _first(error))
        if outage is None:
            raise
        disconnect(database)
        raise outage from None


def disconnect(database: peewee.Database) -> None:
    """Drops this thread's connection in whatever state it is, undoing an open transaction."""
    if not database.is_closed():
        with suppress(apsw.Error):
            database.connection().close()
    database.dispose()


def _first(error: BaseException) -> BaseException:
    """After a lost connection the rollback fails too, and says less."""
    while is_database_error(error) and error.__context__ and is_database_error(error.__context__):
        error = error.__context__
    return error
