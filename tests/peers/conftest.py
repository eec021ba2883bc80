from contextlib import ExitStack

import pytest

from operator_app.operations import hub as hubs
from tests.support.kafka import broker, real_broker
from tests.support.peers import LinkedNode

__all__ = ["broker", "real_broker"]


@pytest.fixture
def hub(tmp_path):
    with hubs.serving(tmp_path / "hub") as url:
        yield url


@pytest.fixture
def at_hub(tmp_path, hub):
    """Makes stepped nodes that are clients of one bundled hub."""
    with ExitStack() as stack:

        def make(name, channel=None, limits=None, **tables):
            node = stack.enter_context(LinkedNode(tmp_path / name, **tables))
            secret = hubs.add_client(tmp_path / "hub", name, **limits or {})
            node.node.secrets.keep_in_memory("main", secret)
            return node.connect(kind="hub", url=hub, client_id=name, **channel or {})

        yield make


@pytest.fixture
def at_kafka(tmp_path, broker):
    with ExitStack() as stack:

        def make(name, topic, **channel):
            node = stack.enter_context(LinkedNode(tmp_path / name))
            return node.connect(kind="kafka", brokers=broker.address, topic=topic, **channel)

        yield make
