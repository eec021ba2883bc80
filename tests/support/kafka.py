"""Topics on the broker that `.ci/kafka start` runs or, without one, on librdkafka's mock."""

import os
import subprocess
from pathlib import Path
from types import SimpleNamespace
from uuid import uuid4

import msgspec
import pytest

from operator_app.connectors.kafka.opening import open_kafka
from operator_app.connectors.kafka.settings import KafkaSettings
from operator_app.host.home import Home
from operator_app.host.secrets import Secrets
from tests.support.waiting import until
from tests.support.wire import closed_port

BROKER_VARIABLE = "EXCHANGE_OPERATOR_TEST_KAFKA"
ONE_AT_A_TIME = pytest.mark.xdist_group("kafka")  # one of the tests restarts the broker
PARTITIONS = 4  # what the mock gives every topic


class Broker:
    """Does what other programs, and whoever runs Kafka, would do."""

    def __init__(self):
        self.library = pytest.importorskip("confluent_kafka")
        self.admin_library = pytest.importorskip("confluent_kafka.admin")
        self.address = os.environ.get(BROKER_VARIABLE)
        self.is_real = bool(self.address)
        if not self.is_real:
            self._mock = self.library.Producer({"test.mock.num.brokers": 1, "log_level": 0})
            (node,) = self._mock.list_topics(timeout=10).brokers.values()
            self.address = f"{node.host}:{node.port}"
        self._config = {"bootstrap.servers": self.address, "log_level": 0}
        self.admin = self.admin_library.AdminClient(self._config)
        self._created = set()

    def channel(self, topic, **settings):
        """The `channels` table of a node's settings."""
        return {"events": {"kind": "kafka", "brokers": self.address, "topic": topic} | settings}

    def variable(self, name):
        """One of the real broker's: SASL, TLS, CA, PASSWORD or DIR."""
        return os.environ[f"{BROKER_VARIABLE}_{name}"]

    def topic(self, name=None, partitions=PARTITIONS, config=None):
        """Creates a topic, and returns its name once it can be used."""
        name = name or f"t{uuid4().hex}"
        if not self.is_real:
            self.producer(name)
            return name
        topic = self.admin_library.NewTopic(name, partitions, config=config or {})
        self.admin.create_topics([topic])[name].result()
        self._created.add(name)
        until(lambda: self._is_led(name, partitions))
        return name

    def delete(self, topic):
        self.admin.delete_topics([topic])[topic].result()
        self._created.remove(topic)
        until(lambda: topic not in self.admin.list_topics(timeout=10).topics)

    def expire(self, topic, before, partition=0):
        place = self.library.TopicPartition(topic, partition, before)
        for future in self.admin.delete_records([place]).values():
            future.result()

    def producer(self, topic, **config):
        producer = self.library.Producer(self._config | {"partitioner": "murmur2"} | config)
        producer.list_topics(topic, timeout=10)
        return producer

    def put(self, topic, *values, partition=0, **record):
        producer, errors = self.producer(topic), []
        for value in values:
            producer.produce(
                topic,
                value,
                partition=partition,
                on_delivery=lambda e, _: errors.append(e),
                **record,
            )
        producer.flush(30)
        assert errors == [None] * len(values)

    def records(self, topic):
        """All that a topic holds."""
        options = {"group.id": "tests", "enable.partition.eof": True, "fetch.wait.max.ms": 10}
        consumer = self.library.Consumer(self._config | options | {"enable.auto.commit": False})
        unread = set(consumer.list_topics(topic, timeout=10).topics[topic].partitions)
        beginning = self.library.OFFSET_BEGINNING
        consumer.assign([self.library.TopicPartition(topic, each, beginning) for each in unread])
        records = []
        while unread:
            record = consumer.poll(30)
            if record.error():
                unread.discard(record.partition())
            else:
                records.append(record)
        consumer.close()
        return records

    def script(self, action):
        """`pause` or `start`."""
        script = Path(__file__).parents[2] / ".ci" / "kafka"
        subprocess.run([script, action, self.variable("DIR")], check=True, capture_output=True)

    def clean_up(self):
        if self._created:
            for future in self.admin.delete_topics(list(self._created)).values():
                future.result()

    def _is_led(self, topic, partitions):
        latest = self.admin_library.OffsetSpec.latest()
        asked = {self.library.TopicPartition(topic, each): latest for each in range(partitions)}
        known = self.admin.list_topics(timeout=10).topics.get(topic)
        return known and not any(f.exception() for f in self.admin.list_offsets(asked).values())


def channel_at(home, password=None, **settings):
    home = Home.at(home)
    secrets = Secrets(home)
    if password:
        secrets.keep_in_memory("events", password)
    checked = msgspec.convert({"kind": "kafka"} | settings, KafkaSettings)
    return open_kafka("events", checked, home, secrets)


@pytest.fixture(scope="module")
def broker():
    broker = Broker()
    yield broker
    broker.clean_up()


@pytest.fixture
def real_broker(broker):
    if not broker.is_real:
        pytest.skip(f"{BROKER_VARIABLE} is not set")
    return broker


@pytest.fixture
def kafka_link(broker, tmp_path):
    topic = broker.topic()

    def channel(brokers=broker.address):
        return channel_at(tmp_path, brokers=brokers, topic=topic)

    return SimpleNamespace(
        sender=channel, recipient=channel, unreachable=lambda: channel(f"127.0.0.1:{closed_port()}")
    )
