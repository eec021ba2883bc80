from contextlib import closing

import pytest

from operator_app import connectors
from operator_app.core.connector import load
from operator_app.core.settings.root import Settings, from_tables
from operator_app.exchange.opening import open_system
from operator_app.host.home import Home
from operator_app.host.secrets import Secrets
from operator_app.store import Store
from tests.support.example_connector import write_example
from tests.support.onec import onec  # noqa: F401
from tests.support.postgres import postgres_url  # noqa: F401
from tests.support.shop import open_shop
from tests.systems.subject import Subject


@pytest.fixture
def opened(tmp_path):
    """Opens the system that a `[system]` table names, as the engine does."""
    home = Home.at(tmp_path / "home")
    systems = []

    def open(table):
        systems.append(open_system(from_tables({"system": table}), store, Secrets(home)))
        return systems[-1]

    with closing(Store(home)) as store:
        yield open
        for system in systems:
            system.close()


@pytest.fixture
def in_records(opened):
    return Subject(opened({"kind": "records"}))


@pytest.fixture
def in_sqlite(request, opened):
    yield from (_in_shop(shop, opened) for shop in open_shop("sqlite", request))


@pytest.fixture
def in_postgres(request, opened):
    yield from (_in_shop(shop, opened) for shop in open_shop("postgres", request))


def _in_shop(shop, opened):
    shop.add_triggers()
    return Subject(
        opened(shop.settings()),
        user_saves=lambda id, name: shop.run(
            f"INSERT INTO products (id, name) VALUES ('{id}', '{name}') "
            "ON CONFLICT (id) DO UPDATE SET name = excluded.name"
        ),
        user_removes=lambda id: shop.run(f"DELETE FROM products WHERE id = '{id}'"),
    )


@pytest.fixture
def in_1c(request, opened):
    base = request.getfixturevalue("onec")
    return Subject(
        opened(base.settings()),
        item="Catalog.Номенклатура",
        name="Description",
        number="Вес",
        document="Document.ЗаказКлиента",
        reference="Контрагент",
        referred="Catalog.Контрагенты",
        lines="Товары",
        line_item="Номенклатура",
        line_number="Количество",
        user_saves=lambda id, name: base.edit("Catalog_Номенклатура", id, Description=name),
        user_removes=lambda id: base.destroy("Catalog_Номенклатура", id),
    )


@pytest.fixture
def in_example(tmp_path, monkeypatch):
    write_example(tmp_path)
    folders = [*connectors.__path__, str(tmp_path / "operator_app/connectors")]
    monkeypatch.setattr(connectors, "__path__", folders)
    kind = load("connectors.folder:CONNECTOR").system
    home = Home.at(tmp_path / "home")
    settings = Settings(system=kind.settings(path=str(home.folder("objects"))))
    with closing(Store(home)) as store:
        yield Subject(load(kind.open)(settings, store, Secrets(home)))


@pytest.fixture(params=["records", "sqlite", "postgres", "1c", "example"])
def subject(request):
    return request.getfixturevalue(f"in_{request.param}")
