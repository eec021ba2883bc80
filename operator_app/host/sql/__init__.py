"""SQL databases, for the exchange and the storefront alike. Each dialect owns its SQL."""

from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from operator_app.host.home import Home
from operator_app.host.secrets import Secrets

if TYPE_CHECKING:
    from operator_app.host.sql.dialect import Dialect


def open_dialect(
    url: str, home: Home, secrets: Secrets, secret_name: str, *, create: bool = False
) -> "Dialect":
    """Connects at first use, once a thread. `create` allows a SQLite file that is not there yet."""
    # Each driver is loaded only where it is used.
    if urlsplit(url).scheme == "sqlite":
        from operator_app.host.sql.sqlite import Sqlite, sqlite_path

        return Sqlite(sqlite_path(url, home), create=create)
    from operator_app.host.sql.postgres import Postgres

    return Postgres(url, secrets, secret_name)
