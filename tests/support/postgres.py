"""Fresh databases on the server that `.ci/postgres start` runs."""

import os
import uuid
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

SERVER_VARIABLE = "EXCHANGE_OPERATOR_TEST_POSTGRES"


@contextmanager
def fresh_database(server):
    """The URL of an empty database, which is dropped afterwards."""
    import psycopg

    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(server)._replace(path=f"/{name}").geturl()
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def postgres_url():
    server = os.environ.get(SERVER_VARIABLE)
    if not server:
        pytest.skip(f"{SERVER_VARIABLE} is not set")
    with fresh_database(server) as url:
        yield url
