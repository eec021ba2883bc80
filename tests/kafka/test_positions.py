"""Positions that no longer fit what the broker holds."""

import pytest
from msgspec.structs import replace

from operator_app.connectors.kafka.positions import Position, Renewal
from operator_app.core import codec
from operator_app.core.problems import Trouble
from tests.support.kafka import ONE_AT_A_TIME
from tests.support.waiting import until

pytestmark = ONE_AT_A_TIME


def identities(reader):
    return [each.identity for each in reader.deliveries]


def test_an_unread_partition_starts_at_its_beginning_without_a_warning(real_broker, reader):
    topic = real_broker.topic(partitions=1)
    real_broker.put(topic, b"0", b"1", b"2")
    real_broker.expire(topic, before=2)
    reading = reader(topic)

    assert (reading.session(), reading.notices) == ([b"2"], [])


def test_a_position_before_the_first_offset_moves_there_and_counts_the_loss(real_broker, reader):
    topic = real_broker.topic(partitions=1)
    real_broker.put(topic, b"0")
    reading = reader(topic)
    reading.session()
    real_broker.put(topic, b"1", b"2", b"3", b"4")
    real_broker.expire(topic, before=4)

    assert reading.session() == [b"4"]
    assert reading.session() == []
    assert reading.warnings() == [("kafka_records_expired", "3")]


def test_records_deleted_in_the_middle_of_a_session_are_counted_too(real_broker, reader):
    topic = real_broker.topic(partitions=1)
    real_broker.put(topic, *[b"x" * 100_000] * 300, b"last")  # more than is fetched ahead
    reading = reader(topic)
    until(lambda: reading.step().deliveries)

    real_broker.expire(topic, before=300)

    assert reading.session()[-1] == b"last"
    assert reading.warnings() == [("kafka_records_expired", str(301 - len(reading.deliveries)))]


def test_a_position_past_the_end_moves_there_and_what_follows_is_new(broker, reader):
    topic = broker.topic()
    broker.put(topic, b"kept")
    reading = reader(topic, partitions=[0])
    reading.session()
    key = f"{topic}/0"
    reading.positions[key] = codec.encode_text(codec.decode(reading.positions[key]) | {"offset": 8})

    assert reading.session() == []
    assert reading.warnings() == [("kafka_past_the_end", "7")]

    broker.put(topic, b"at an offset that a lost one had")
    unharmed = reader(topic, partitions=[0])
    assert reading.session() == unharmed.session()[1:]
    assert identities(reading)[1] != identities(unharmed)[1]


@pytest.mark.parametrize("new", [[b"a"], [b"a", b"b", b"c", b"d"]], ids=["shorter", "longer"])
def test_a_topic_created_again_is_read_from_its_beginning_as_new(real_broker, reader, new):
    topic = real_broker.topic(partitions=1)
    real_broker.put(topic, b"1", b"2")
    reading = reader(topic)
    reading.listen_for(b"2")

    real_broker.delete(topic)
    real_broker.put(real_broker.topic(topic, partitions=1), *new)

    def has_read_all():
        try:
            reading.step(wait=True)
        except Trouble:  # the consumer may have met the gap between the two topics
            return False
        return reading.deliveries[-1].body == new[-1]

    until(has_read_all)
    assert [each.body for each in reading.deliveries] == [b"1", b"2", *new]
    assert len(set(identities(reading))) == 2 + len(new)
    assert reading.warnings() == [("kafka_topic_recreated", None)]


def test_offsets_asked_for_again_but_then_skipped_are_not_applied_by_a_later_reading():
    asked = Position(10).moved(2, Renewal(2, 10, asked_for=True))
    halfway = replace(asked, offset=5)

    later = halfway.moved(10).moved(0)

    assert [asked.edition(offset) for offset in (1, 2, 9, 10)] == [0, 1, 1, 0]
    assert [later.edition(offset) for offset in (1, 2, 4, 5, 9)] == [0, 1, 1, 0, 0]
