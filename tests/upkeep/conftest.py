import pytest

from tests.support.foreign_hub import ForeignHub
from tests.support.nodes import RealNode
from tests.support.onec import onec  # noqa: F401
from tests.support.shop import postgres_url, shop  # noqa: F401
from tests.support.stepped import SteppedNode


@pytest.fixture
def stepped(tmp_path):
    with SteppedNode(tmp_path / "shop") as node:
        yield node


@pytest.fixture
def real(tmp_path):
    with RealNode(tmp_path / "shop") as node:
        yield node


@pytest.fixture
def hub():
    with ForeignHub(["shop", "erp"]) as hub:
        yield hub
