from contextlib import ExitStack

import pytest

from tests.compare.firm import Firm
from tests.support.onec import onec  # noqa: F401
from tests.support.shop import postgres_url, shop  # noqa: F401


@pytest.fixture
def firm(tmp_path):
    """`firm(a={…}, b={…})` is one home with those nodes."""
    with ExitStack() as stack:
        yield lambda **nodes: stack.enter_context(Firm(tmp_path / "home", **nodes))
