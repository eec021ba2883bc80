import pytest

from tests.support.foreign_hub import ForeignHub
from tests.support.nodes import RealNode


@pytest.fixture
def hub():
    with ForeignHub(["shop", "erp"]) as hub:
        yield hub


@pytest.fixture
def shop(tmp_path):
    with RealNode(tmp_path / "shop") as node:
        yield node
