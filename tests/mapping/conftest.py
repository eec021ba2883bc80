import pytest

from tests.support.shop import postgres_url, shop  # noqa: F401
from tests.support.stepped import SteppedNode


@pytest.fixture
def node(tmp_path):
    with SteppedNode(tmp_path / "shop") as node:
        yield node
