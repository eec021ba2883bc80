from contextlib import ExitStack

import pytest

from tests.support.rest_node import RestNode
from tests.support.web_service import Crm, WebService


@pytest.fixture
def service():
    with WebService() as service:
        yield service


@pytest.fixture
def crm():
    with Crm() as crm:
        yield crm


@pytest.fixture
def rest(tmp_path):
    """Opens a RestNode."""
    with ExitStack() as stack:
        yield lambda *args, **more: stack.enter_context(RestNode(tmp_path / "web", *args, **more))
