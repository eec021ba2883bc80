"""Whole nodes on Kafka, in processes of their own."""

from contextlib import closing
from urllib.parse import quote

import pytest

from operator_app.connectors.kafka import operations as kafka
from operator_app.core import codec
from operator_app.core.states import Queue
from operator_app.exchange.threads import plan_node
from operator_app.exchange.workers.runtime import Runtime
from operator_app.operations.editing import edit_and_retry
from operator_app.store.health import Role
from operator_app.store.notes import positions_of
from tests.support.kafka import ONE_AT_A_TIME
from tests.support.waiting import until

pytestmark = ONE_AT_A_TIME
RAW = {"format": "raw", "direction": "receive", "message_type": "Sale"}

# Adds each value to a total, so that one applied twice or not at all shows.
ADDING = """
from operator_app.api import inbound

@inbound("Sale")
def add(message, context):
    id = str(message.record.partition)
    total = context.read("Total", id) or {"sum": 0, "offset": -1}
    if message.record.offset <= total["offset"]:
        total["disorder"] = True
    total |= {"sum": total["sum"] + message.data, "offset": message.record.offset}
    context.save(total, "Total", id)
"""


def failed_messages(node):
    ids = [
        id for (id,) in node.store.database.rows("SELECT id FROM message WHERE state = 'failed'")
    ]
    return node.store.queues.read(ids)


def test_two_nodes_exchange_a_real_catalogue_over_one_topic(broker, node, samples):
    topic = broker.topic()
    office, shop = node("office", topic), node("shop", topic, receivers=2)
    office.call("records", "import", samples / "records" / "catalog.jsonl")
    shop.save(("Catalog.Tills", "1", {"Имя": "Касса"}))

    for each in (office, shop, office):
        each.run_until_idle()

    assert len(shop.records()) > 282
    assert shop.records() == office.records()
    assert office.counts(Queue.INBOX) == shop.counts(Queue.OUTBOX) == {"done": 1}


def test_two_nodes_exchange_raw_records_and_take_none_of_their_own(broker, node):
    topic = broker.topic()
    office, shop = node("office", topic, format="raw"), node("shop", topic, format="raw")
    office.save(("Goods", "1", {"a": 1}), ("Goods", "2", {"a": 2}))
    office.run_until_idle()
    office.save(("Goods", "1", None))
    office.run_until_idle()

    shop.run_until_idle()

    assert shop.records() == office.records() == {("Goods", "2"): {"a": 2}}
    assert office.counts(Queue.INBOX) == {}


def test_killing_the_engine_in_the_middle_of_a_topic_loses_and_doubles_nothing(broker, node):
    topic, count = broker.topic(), 5000
    shop = node("shop", topic, **RAW, receivers=2)
    shop.use_handlers(ADDING)

    def kill_once_it_changes(progress):
        before = progress()
        shop.start()
        until(lambda: progress() != before)
        shop.kill()

    def read():
        return shop.store.notes.topic(positions_of("events"))

    def applied():
        return shop.counts(Queue.INBOX).get("done")

    for partition, progress in enumerate((read, applied, read, applied)):
        broker.put(topic, *(b"%d" % number for number in range(count)), partition=partition)
        kill_once_it_changes(progress)
    assert applied() < 4 * count
    shop.run_until_idle()

    assert shop.counts(Queue.INBOX) == {"done": 4 * count}
    assert list(shop.records().values()) == [{"sum": sum(range(count)), "offset": count - 1}] * 4


def test_a_failed_record_holds_its_partition_and_work_resumes_exactly_there(broker, node):
    topic = broker.topic()
    broker.put(topic, b"1", b"\xff is no JSON", b"100")
    broker.put(topic, b"7", partition=1)
    shop = node("shop", topic, **RAW)
    shop.use_handlers(ADDING)

    shop.run_until_idle(status=1)

    (failed,) = failed_messages(shop)
    assert failed.body == b"\xff is no JSON"
    assert [total["sum"] for total in shop.records().values()] == [1, 7]

    edit_and_retry(shop.node, failed.id, b"10")
    shop.run_until_idle()

    assert shop.records()["Total", "0"] == {"sum": 111, "offset": 2}


def test_a_record_taken_after_its_serde_was_corrected_is_a_repeat_when_read_again(broker, node):
    topic = broker.topic()
    broker.put(topic, b"5", key=b"no UUID")
    shop = node("shop", topic, **RAW, key_serde="uuid")
    shop.use_handlers(ADDING)
    shop.run_until_idle(status=1)

    shop.configure(channels={"events": {"key_serde": "string"}})
    shop.store.moves.retry([message.id for message in failed_messages(shop)])
    shop.run_until_idle()
    shop.configure(types={"Sale": {"natural_key": ["n"]}})
    kafka.carry_out(shop.node, kafka.plan(shop.node, "events", kafka.Way.READ_AGAIN))
    shop.run_until_idle()

    assert shop.records() == {("Total", "0"): {"sum": 5, "offset": 0}}


def test_no_more_threads_are_planned_than_there_are_partitions(broker, node):
    shop = node("shop", broker.topic(), receivers=8, partitions=[0, 1, 2])
    runtime = Runtime(shop.store, shop.node.secrets)

    with closing(plan_node(runtime)["receive events 1"].make()) as first:
        first.step()

    threads = [name for name in plan_node(runtime) if name.startswith("receive")]
    assert threads == ["receive events 1", "receive events 2", "receive events 3"]


def test_a_missing_topic_is_an_error_on_the_channel(node):
    shop = node("shop", "absent.*", direction="receive")

    shop.run_until_idle(status=1)

    assert "Kafka has no topic “absent.*”" in shop.call("status", status=1).stdout


@pytest.mark.timeout(240)
def test_running_nodes_ride_out_a_restart_of_the_broker(real_broker, node):
    topic = real_broker.topic()
    office, shop = node("office", topic, direction="send"), node("shop", topic, direction="receive")
    office.start()
    shop.start()
    office.save(*(("Goods", str(id), {"round": 1}) for id in range(200)))
    until(lambda: shop.counts(Queue.INBOX) == {"done": 200})

    real_broker.script("pause")
    try:
        office.save(*(("Goods", str(id), {"round": 2}) for id in range(100, 300)))
        sending = until(lambda: office.store.health.get("events", Role.SEND).problem)
        receiving = until(lambda: shop.store.health.get("events", Role.RECEIVE).problem)
        assert sending.code == receiving.code == "kafka_unreachable"
        assert office.counts(Queue.OUTBOX)["done"] == 200
    finally:
        real_broker.script("start")

    until(lambda: shop.records() == office.records(), timeout=120)
    assert shop.counts(Queue.INBOX) == {"done": 400}
    ids = {codec.decode(record.value())["id"] for record in real_broker.records(topic)}
    assert len(ids) == 400
    shop.stop()


def test_records_that_expired_unread_are_trouble_until_the_operator_has_seen_it(real_broker, node):
    topic = real_broker.topic(partitions=1)
    shop = node("shop", topic, **RAW)
    shop.use_handlers(ADDING)
    real_broker.put(topic, b"1")
    shop.run_until_idle()
    real_broker.put(topic, b"2", b"3", b"100")
    real_broker.expire(topic, before=3)

    shop.run_until_idle(status=1)

    assert shop.records()["Total", "0"]["sum"] == 101
    assert "deleted messages before they were read" in shop.node.store.database.value(
        "SELECT title FROM journal WHERE about = 'events' AND title LIKE '%skipped: 2'"
    )
    (lost,) = failed_messages(shop)
    shop.call("status", status=1)
    shop.store.moves.discard([lost.id])
    shop.call("status")


def test_a_name_that_is_no_uri_travels_as_one_in_either_format(broker, node):
    for format in ("envelope", "raw"):
        topic = broker.topic()
        store = node(f"Склад {format}", topic, format=format)
        store.save(("Goods", "1", {"a": 1}))
        store.run_until_idle()
        store.run_until_idle()

        (record,) = broker.records(topic)
        source = dict(record.headers()).get("ce_source", b"").decode()
        assert (source or codec.decode(record.value())["source"]) == quote(f"Склад {format}")
        assert store.counts(Queue.INBOX) == {}  # it knows its own message
