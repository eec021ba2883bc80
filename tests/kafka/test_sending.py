"""What reaches the topic, and what counts as stored."""

from uuid import uuid4

from operator_app.connectors.kafka.routing import topic_of
from operator_app.connectors.kafka.settings import KafkaSettings
from operator_app.core import codec
from operator_app.core.channel import UNTRIED, Outgoing
from operator_app.core.problems import Kind
from tests.support.channels import outgoing
from tests.support.kafka import ONE_AT_A_TIME

pytestmark = ONE_AT_A_TIME


def of_type(type, message):
    return Outgoing(message.key, type, message.body)


def test_an_envelope_is_sent_under_its_key_to_the_partition_that_java_would_choose(broker, channel):
    topic = broker.topic()
    messages = [outgoing(str(number)) for number in range(8)]
    for message in messages:
        broker.put(topic, b"by murmur2", key=message.key, partition=-1)

    assert channel(topic).send(messages) == [None] * 8

    records = broker.records(topic)
    for message in messages:
        theirs, ours = (record for record in records if record.key() == message.key.encode())
        assert (ours.value(), ours.partition()) == (message.body, theirs.partition())
        assert ours.headers() == [("content-type", b"application/cloudevents+json")]


def test_a_star_sends_each_type_to_its_own_topic(broker, channel):
    prefix = uuid4().hex
    topics = [broker.topic(f"{prefix}.{name}") for name in ("Goods", "Catalog.Shchetki_2")]
    messages = [outgoing("1"), of_type("Catalog.Щётки 2", outgoing("2"))]

    assert channel(f"{prefix}.*").send(messages) == [None, None]

    assert [[r.value() for r in broker.records(t)] for t in topics] == [[m.body] for m in messages]


def test_a_type_goes_to_its_listed_topic_before_the_topic_to_send_to():
    settings = KafkaSettings(brokers="a", topic="in", send_topic="out", type_topics={"A": "own"})

    assert [topic_of(type, settings) for type in "AB"] == ["own", "out"]


def test_raw_format_sends_bare_data_and_a_deletion_as_a_tombstone(broker, channel):
    topic = broker.topic()
    messages = [outgoing(data={"a": 1}), outgoing(data="<a/>"), outgoing(deleted=True)]

    assert channel(topic, format="raw", value_serde="xml").send(messages) == [None] * 3

    sent = [(record.key(), record.value()) for record in broker.records(topic)]
    assert sent == [(b"Goods/1", b'{"a":1}'), (b"Goods/1", b"<a/>"), (b"Goods/1", None)]


def test_a_raw_record_sent_twice_is_known_by_its_id_in_either_format(broker, channel, reader):
    topic = broker.topic()
    message = outgoing("7", {"a": 1})
    channel(topic, format="raw").send([message, message])

    for format in ("raw", "envelope"):
        events = reader(topic, format=format, value_serde="json").envelopes(2)
        assert {(e.source, e.id, e.type, e.subject, bytes(e.data)) for e in events} == {
            ("a", codec.decode(message.body)["id"], "Goods", "7", b'{"a":1}')
        }


def test_a_refused_message_holds_its_own_key_and_no_other(real_broker, channel):
    topic = real_broker.topic(partitions=1, config={"max.message.bytes": "1000"})
    others = [outgoing(str(number)) for number in range(20)]  # together they are too large too
    batch = [outgoing("big", {"text": "x" * 2000}), outgoing("big"), *others]

    sender, first = channel(topic), outgoing("first")
    sender.send([first])

    refused, held, *rest = sender.send(batch)

    assert (refused.kind, refused.code) == (Kind.REFUSAL, "kafka_record_refused")
    assert (held, rest) == (UNTRIED, [None] * 20)
    assert [r.value() for r in real_broker.records(topic)] == [m.body for m in (first, *others)]


def test_a_refused_message_is_not_overtaken_in_a_long_run_of_one_key(real_broker, channel):
    topic = real_broker.topic(partitions=1, config={"max.message.bytes": "1100000"})
    batch = [outgoing(data={"text": "x" * size}) for size in [1000] * 2000 + [1_200_000, 10, 10]]

    outcomes = channel(topic).send(batch)

    assert outcomes[:2000] == [None] * 2000
    assert (outcomes[2000].kind, outcomes[2001:]) == (Kind.REFUSAL, [UNTRIED] * 2)
    assert [r.value() for r in real_broker.records(topic)] == [m.body for m in batch[:2000]]


def test_a_message_as_large_as_the_topic_allows_goes_there_and_back(real_broker, channel, reader):
    topic = real_broker.topic(partitions=1, config={"max.message.bytes": str(2**24)})
    message = outgoing(data={"text": "x" * 10_000_000})

    assert channel(topic).send([message]) == [None]
    assert reader(topic).session() == [message.body]


def test_a_missing_topic_stops_only_its_type_until_it_is_created(real_broker, channel):
    prefix = uuid4().hex
    real_broker.topic(f"{prefix}.Goods", partitions=1)
    sender, lost = channel(f"{prefix}.*"), of_type("Tills", outgoing("2"))

    stored, problem = sender.send([outgoing("1"), lost])

    assert (stored, problem.kind) == (None, Kind.OUTAGE)
    assert problem.title().startswith(f"The topic “{prefix}.Tills” cannot be used")
    real_broker.topic(f"{prefix}.Tills", partitions=1)
    assert sender.send([lost]) == [None]
