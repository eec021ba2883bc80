from contextlib import ExitStack, closing

import pytest

from tests.support.kafka import broker, channel_at, real_broker
from tests.support.kafka_reader import SessionReader
from tests.support.nodes import RealNode

__all__ = ["broker", "real_broker"]


@pytest.fixture
def channel(broker, tmp_path):
    """Opens channels to the broker, by their settings."""
    with ExitStack() as stack:

        def open_channel(topic, **settings):
            settings = {"brokers": broker.address, "topic": topic} | settings
            return stack.enter_context(closing(channel_at(tmp_path, **settings)))

        yield open_channel


@pytest.fixture
def node(broker, tmp_path):
    """Makes real nodes, each with one Kafka channel named "events"."""
    with ExitStack() as stack:

        def make(name, topic, **settings):
            channels = broker.channel(topic, **settings)
            return stack.enter_context(RealNode(tmp_path / name, channels=channels))

        yield make


@pytest.fixture
def reader(channel):
    """Opens readers of raw text, unless the settings say otherwise."""
    with ExitStack() as stack:

        def open_reader(topic, positions=None, **settings):
            opened = channel(topic, **{"format": "raw", "value_serde": "string"} | settings)
            return stack.enter_context(closing(SessionReader(opened, positions)))

        yield open_reader
