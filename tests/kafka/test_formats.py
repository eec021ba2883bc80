"""How records are read: serdes, tombstones and CloudEvents."""

from datetime import UTC, datetime
from decimal import Decimal
from uuid import UUID

import pytest

from operator_app.core import codec
from operator_app.core.problems import Kind, Trouble
from tests.support.channels import outgoing
from tests.support.kafka import ONE_AT_A_TIME

pytestmark = ONE_AT_A_TIME
ID = UUID("c04853c5-3689-11f1-926c-0800270bc6cb")
SERDES = ["string", "bytes", "uuid", "json", "xml", "ignore"]
BINARY = [("ce_specversion", "1.0"), ("ce_id", "7"), ("ce_source", "erp"), ("ce_type", "Товары")]


@pytest.fixture(scope="module")
def topic(broker):
    return broker.topic()


@pytest.fixture(scope="module")
def positions():
    return {}


@pytest.fixture
def deliver(broker, topic, positions, reader):
    """Puts one record into the topic, and gives it as the inbox would keep it."""

    def deliver(value, **record):
        broker.put(topic, value, **record)
        reading = reader(topic, positions, partitions=[0])
        reading.session()
        positions.update(reading.positions)
        (delivery,) = reading.deliveries
        return delivery.body, delivery.meta

    return deliver


@pytest.fixture
def raw(channel, topic):
    return lambda **settings: channel(topic, format="raw", **settings)


def test_a_handler_sees_the_whole_record(broker, reader):
    topic = broker.topic()
    headers = [("trace", b"\xff"), ("trace", None), ("имя", b"")]
    broker.put(
        topic, b"0", b"1", partition=2, key="ключ", headers=headers, timestamp=1_700_000_000_123
    )
    reading = reader(topic, value_serde="json")
    reading.session()

    record = reading.channel.record(reading.deliveries[1].body, reading.deliveries[1].meta)

    assert (record.topic, record.partition, record.offset) == (topic, 2, 1)
    assert record.timestamp == datetime(2023, 11, 14, 22, 13, 20, 123_000, UTC)
    assert (record.headers, record.key, record.value) == (headers, "ключ", 1)


@pytest.mark.parametrize(
    ("serde", "content", "value", "subject", "data"),
    [
        ("string", "Ёлка".encode(), "Ёлка", "Ёлка", "Ёлка"),
        ("bytes", b"\xff\x00", b"\xff\x00", "ff00", None),
        ("uuid", str(ID).upper().encode(), ID, str(ID), str(ID)),
        ("uuid", ID.bytes, ID, str(ID), str(ID)),
        (
            "json",
            b'\xef\xbb\xbf{"a": 1.10}',
            {"a": Decimal("1.10")},
            '{"a":1.10}',
            {"a": Decimal("1.10")},
        ),
        ("ignore", b"\xff", None, None, None),
    ],
)
def test_a_serde_reads_keys_and_values(deliver, raw, serde, content, value, subject, data):
    stored = deliver(content, key=content)
    channel = raw(key_serde=serde, value_serde=serde, message_type="Goods")

    record, event = channel.record(*stored), channel.read(*stored)

    assert (record.key, record.value) == (value, value)
    assert (event.type, event.subject, codec.decode(event.data)) == ("Goods", subject, data)
    assert event.data_base64 == (content if serde == "bytes" else None)


def test_xml_is_read_in_the_encoding_that_it_declares(deliver, raw):
    xml = '<?xml version="1.0" encoding="windows-1251"?><Товар Код="7"/>'.encode("cp1251")
    stored = deliver(xml, key=b"<id>7</id>")
    channel = raw(key_serde="xml", value_serde="xml")

    record = channel.record(*stored)

    assert (record.value.tag, record.value.get("Код"), record.key.text) == ("Товар", "7", "7")
    assert channel.read(*stored).data_base64 == xml


def test_xml_cannot_bring_in_a_file(deliver, raw, tmp_path):
    (tmp_path / "private").write_text("private")
    uri = (tmp_path / "private").as_uri()
    stored = deliver(f'<!DOCTYPE a [<!ENTITY file SYSTEM "{uri}">]><a>&file;</a>')

    with pytest.raises(Trouble, match="cannot be read as xml"):
        raw(value_serde="xml").read(*stored)


def test_a_tombstone_is_a_deletion_under_every_serde(deliver, raw):
    stored = deliver(None, key=b"7")

    for serde in SERDES:
        channel = raw(value_serde=serde)
        event, record = channel.read(*stored), channel.record(*stored)
        assert (event.is_deletion, event.subject) == (True, "7")
        assert (record.tombstone, record.value) == (True, None)


def test_neither_an_empty_body_nor_null_is_a_deletion(deliver, raw):
    empty, null = deliver(b"", key=b"7"), deliver(b"null", key=b"7")

    for serde, stored, value in [
        ("string", empty, ""),
        ("bytes", empty, b""),
        ("ignore", empty, None),
        ("json", null, None),
        ("json", empty, None),
        ("xml", empty, None),
        ("uuid", empty, None),
    ]:
        channel = raw(value_serde=serde)
        assert not channel.read(*stored).is_deletion
        assert (channel.record(*stored).tombstone, channel.record(*stored).value) == (False, value)


def test_what_does_not_decode_is_refused_with_its_bytes_intact(deliver, raw):
    content = '"Ёлка"'.encode("cp1251")
    stored = deliver(content, key=content)

    for serde in ("string", "uuid", "json", "xml"):
        with pytest.raises(Trouble, match=f"key cannot be read as {serde}"):
            raw(key_serde=serde, value_serde="bytes").read(*stored)
        with pytest.raises(Trouble, match=f"value cannot be read as {serde}") as caught:
            raw(key_serde="bytes", value_serde=serde).read(*stored)
        assert caught.value.problem.kind is Kind.REFUSAL
    record = raw(key_serde="bytes", value_serde="bytes").record(*stored)
    assert (record.key, record.value) == (content, content)


@pytest.mark.parametrize("depth", [101, 100_000])
def test_json_nested_too_deep_is_refused(deliver, raw, depth):
    with pytest.raises(Trouble, match="nested deeper"):
        raw().read(*deliver(b"[" * depth + b"]" * depth))


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, ["TOPIC/0", "TOPIC/0", "TOPIC/0"]),
        ({"order_by": "key"}, ["a", "b", "TOPIC/0"]),
        ({"format": "envelope"}, ["a", "b", None]),
    ],
)
def test_raw_is_ordered_by_partition_and_envelopes_by_key(broker, reader, settings, expected):
    topic = broker.topic()
    for key in (b"a", b"b", None):
        broker.put(topic, b"x", key=key)
    reading = reader(topic, **settings)
    reading.session()

    assert [d.key and d.key.replace(topic, "TOPIC") for d in reading.deliveries] == expected


def test_a_structured_event_needs_no_header(deliver, channel, topic):
    event = channel(topic).read(*deliver(outgoing("7", {"a": 1}).body))

    assert (event.subject, bytes(event.data)) == ("7", b'{"a":1}')


def test_a_binary_event_is_read_from_its_headers(deliver, channel, topic):
    json = [("Content-Type", "application/json; charset=utf-8"), ("ce_subject", "5"), ("x", None)]
    read = channel(topic).read

    event = read(*deliver(b'{"a": 1.10}', headers=BINARY + json))
    picture = read(*deliver(b"\xff", headers=[*BINARY, ("content-type", "image/png")]))

    assert (event.id, event.source, event.type, event.subject) == ("7", "erp", "Товары", "5")
    assert (bytes(event.data), event.is_deletion) == (b'{"a": 1.10}', False)
    assert (picture.data_base64, picture.datacontenttype) == (b"\xff", "image/png")
    assert not read(*deliver(None, headers=BINARY)).is_deletion
    assert read(*deliver(None, headers=[*BINARY, ("ce_deleted", "true")])).is_deletion
    assert not read(*deliver(b"", headers=BINARY)).is_deletion


@pytest.mark.parametrize(
    ("value", "headers", "cause"),
    [
        (b"{}", BINARY[:3], "missing required field `type`"),
        (b"{", BINARY, "truncated"),
        (b"{}", [*BINARY, ("ce_subject", b"\xff")], "utf-8"),
        (None, [], "deletion came without an envelope"),
    ],
)
def test_a_broken_event_says_what_is_wrong(deliver, channel, topic, value, headers, cause):
    with pytest.raises(Trouble, match=cause):
        channel(topic).read(*deliver(value, headers=headers))
