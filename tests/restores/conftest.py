import os
from contextlib import ExitStack, closing

import pytest

from tests.support.onec import onec  # noqa: F401
from tests.support.postgres import SERVER_VARIABLE, fresh_database, postgres_url  # noqa: F401
from tests.support.restores import Homes
from tests.support.shop import Shop, shop  # noqa: F401


@pytest.fixture
def homes(tmp_path):
    with ExitStack() as held:
        yield Homes(tmp_path, held)


@pytest.fixture
def other_database(shop, tmp_path):  # noqa: F811
    """Of the same kind as `shop`, and empty."""
    with ExitStack() as held:
        url = shop.url.replace("shop.db", "other.db")
        if shop.kind == "postgres":
            url = held.enter_context(fresh_database(os.environ[SERVER_VARIABLE]))
        yield held.enter_context(closing(Shop(url, tmp_path / "other-home")))
