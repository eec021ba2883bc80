"""A shop's database, in SQLite and in PostgreSQL, with the shop's own connection to it."""

import uuid
from contextlib import closing
from urllib.parse import urlsplit

import apsw
import psycopg
import pytest

from operator_app.connectors.sql.system import SqlSystem
from operator_app.core import codec
from operator_app.core.settings.root import from_tables
from operator_app.core.system import Done, Job, Write
from operator_app.host.home import Home
from operator_app.host.secrets import Secrets
from tests.support.postgres import postgres_url  # noqa: F401 - `shop` asks for it by name

SCHEMA = """
    CREATE TABLE products (
        id {uuid} PRIMARY KEY, name text NOT NULL UNIQUE, price {decimal}, note text
    );
    CREATE TABLE orders (
        id {counter}, number text, product_id {uuid} REFERENCES products (id), currency text,
        is_deleted boolean NOT NULL DEFAULT false
    );
    CREATE TABLE order_lines (
        id {counter}, order_id integer NOT NULL REFERENCES orders (id) ON DELETE CASCADE,
        product_id {uuid} REFERENCES products (id), quantity {decimal}, packed_by text
    );
    CREATE INDEX lines_of_order ON order_lines (order_id);
    CREATE TABLE balances (account text PRIMARY KEY, amount integer NOT NULL);
    INSERT INTO balances VALUES ('a', 0), ('b', 0);
"""
TABLES = {
    "Product": {"table": "products", "columns": {"Name": "name", "Price": "price"}},
    "Order": {
        "table": "orders",
        "deleted": "is_deleted",
        "columns": {"Number": "number", "Gift": "product_id", "Currency": "currency"},
        "references": {"Currency": "Currency"},
        "lines": {
            "Lines": {
                "table": "order_lines",
                "parent": "order_id",
                "columns": {"Product": "product_id", "Quantity": "quantity"},
            }
        },
    },
}
_SPELLINGS = {
    "sqlite": {"uuid": "text", "decimal": "DECIMAL TEXT", "counter": "integer PRIMARY KEY"},
    "postgres": {
        "uuid": "uuid",
        "decimal": "numeric",
        "counter": "integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
    },
}


class Shop:
    def __init__(self, url, folder):
        self.url = url
        self.kind = "sqlite" if url.startswith("sqlite") else "postgres"
        self._home = Home.at(folder)
        self._systems = []
        self.notices = []
        self.connection = self.connect()

    def connect(self):
        """Another connection of the shop's application, in autocommit mode."""
        if self.kind == "postgres":
            return psycopg.connect(self.url, autocommit=True)
        connection = apsw.Connection(self.url.removeprefix("sqlite:///"))
        connection.set_busy_timeout(30_000)
        connection.execute("PRAGMA foreign_keys = on")
        return connection

    def run(self, script):
        self.connection.execute(script.format_map(_SPELLINGS[self.kind]))

    def rows(self, query):
        return self.connection.execute(query).fetchall()

    def column(self, query):
        return [value for (value,) in self.rows(query)]

    def settings(self, tables=TABLES):
        return {"kind": "sql", "url": self.url, "interval": 0.05, "tables": tables}

    def add_triggers(self, tables=TABLES, **more):
        self.connection.execute(self.system(tables, **more).setup_script())

    def system(self, tables=TABLES, **more):
        settings = from_tables({"system": self.settings(tables), **more})
        secrets = Secrets(self._home)
        self._systems.append(SqlSystem(settings, self._home, secrets, self.notices.append))
        return self._systems[-1]

    def close(self):
        for system in self._systems:
            system.close()
        self.connection.close()


def open_shop(kind, request):
    """For a fixture: yields a shop with its tables."""
    folder = request.getfixturevalue("tmp_path")
    sqlite_url = f"sqlite:///{(folder / 'shop.db').as_posix()}"
    url = sqlite_url if kind == "sqlite" else request.getfixturevalue("postgres_url")
    with closing(Shop(url, folder / "shop-home")) as shop:
        shop.run(SCHEMA)
        yield shop


@pytest.fixture(params=["sqlite", "postgres"])
def shop(request):
    yield from open_shop(request.param, request)


@pytest.fixture
def clerk(shop, monkeypatch):
    """A role with a password and no rights, as whom the shop's systems now log in."""
    name = f"clerk_{new_id()[:8]}"
    shop.run(f"CREATE ROLE {name} LOGIN PASSWORD 'пароль-1'")
    shop.run("REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    monkeypatch.setenv("EXCHANGE_OPERATOR_SECRET_SYSTEM", "пароль-1")
    parts = urlsplit(shop.url)
    shop.url = parts._replace(netloc=f"{name}@{parts.hostname}:{parts.port}").geturl()
    yield name
    shop.run(f"DROP OWNED BY {name} CASCADE; DROP ROLE {name}")


only_postgres = pytest.mark.parametrize("shop", ["postgres"], indirect=True)
only_sqlite = pytest.mark.parametrize("shop", ["sqlite"], indirect=True)


def new_id():
    return str(uuid.uuid4())


def ref(type, id):
    return {"$type": type, "$id": id}


def saving(type, id, data, new=True):
    """A job that writes one object, or with no data deletes it."""
    content = None if data is None else codec.encode(data)
    return Job(new_id(), [Write(type, id, content, new)])


def write(system, *jobs):
    with system.session() as session:
        return session.write(jobs)


def save(system, type, id, data, new=True):
    """Writes one object, which must succeed, and gives the id that it got."""
    [outcome] = write(system, saving(type, id, data, new))
    assert isinstance(outcome, Done), outcome.title()
    assert outcome.problem is None, outcome.problem.title()
    return outcome.written[0].id


def read(system, type, id):
    content = system.read([(type, id)]).get((type, id))
    return content and codec.decode(content)


def pull(system, positions=None):
    """Takes and confirms all changes, as (type, id, deleted)."""
    positions = {} if positions is None else positions
    changes = []
    for pulled in system.pull(dict(positions)):
        changes += [(change.type, change.id, change.deleted) for change in pulled.changes]
        positions |= pulled.positions
        if pulled.receipt is not None:
            system.confirm(pulled.receipt)
    return changes
