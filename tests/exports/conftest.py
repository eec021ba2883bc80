import os

import pytest

from tests.support.commerceml_shop import Shop
from tests.support.postgres import SERVER_VARIABLE, fresh_database


@pytest.fixture(scope="module")
def postgres_database():
    server = os.environ.get(SERVER_VARIABLE)
    if not server:
        pytest.skip(f"{SERVER_VARIABLE} is not set")
    with fresh_database(server) as url:
        yield url


@pytest.fixture(params=["sqlite", "postgres"])
def storefront_url(request):
    if request.param == "sqlite":
        return "sqlite:///storefront.db"
    import psycopg

    url = request.getfixturevalue("postgres_database")
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    return url


@pytest.fixture
def shop(tmp_path, storefront_url):
    """On each kind of storefront in turn."""
    shop = Shop(tmp_path, storefront_url)
    yield shop
    shop.close()


@pytest.fixture
def local_shop(tmp_path):
    """For what does not depend on the storefront's database."""
    shop = Shop(tmp_path)
    yield shop
    shop.close()
