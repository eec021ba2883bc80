from contextlib import ExitStack

import pytest

from tests.support.stepped import HandClock, SteppedNode


@pytest.fixture
def make_node(tmp_path):
    clock = HandClock()
    with ExitStack() as stack:
        yield lambda name, **tables: stack.enter_context(
            SteppedNode(tmp_path / name, clock, **tables)
        )


@pytest.fixture
def shop(make_node):
    return make_node("shop")
