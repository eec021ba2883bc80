"""Comparing and repairing between homes, with real engines, through the hub and through Kafka."""

import json
import threading
import zlib
from contextlib import ExitStack, closing

import apsw
import msgspec
import pytest

from operator_app.core import codec
from operator_app.core.service import ServiceMessage
from operator_app.exchange.compare.answering import Answerer
from operator_app.exchange.compare.calls import CALLS, REPLIES, Assembler, Frame
from operator_app.operations import compare
from operator_app.operations.hub import limit_client
from tests.compare.firm import go_on
from tests.support.hubs import HubProcess
from tests.support.kafka import broker  # noqa: F401
from tests.support.nodes import RealNode
from tests.support.stepped import SteppedNode
from tests.support.waiting import until


@pytest.fixture
def hub(tmp_path):
    with HubProcess(tmp_path / "hub") as hub:
        yield hub


@pytest.fixture
def nodes(request, tmp_path):
    """The office and the shop, which have met and go on running."""
    with ExitStack() as stack:
        nodes = [stack.enter_context(RealNode(tmp_path / name)) for name in ("office", "shop")]
        if getattr(request, "param", "hub") == "hub":
            for node in nodes:
                node.join(request.getfixturevalue("hub"))
        else:
            kafka = request.getfixturevalue("broker")
            channels = kafka.channel(kafka.topic())
            for node in nodes:
                node.configure(channels=channels)
        for node in nodes:
            node.start()
        until(lambda: all(peers(node) for node in nodes))
        yield nodes


def peers(node):
    return [peer.name for peer in node.store.peers.all() if peer.answers]


def stock(office, shop, count):
    office.save(*(("Item", str(number), {"price": number}) for number in range(count)))
    until(lambda: len(shop.records()) == count)


def damage(node, id, content):
    row = node.store.objects.mark_present([("Item", id)])["Item", id]
    node.store.records.write([(row, "Item", content)])


def differences(node, *arguments, status=1):
    lines = node.call("compare", "--json", *arguments, status=status).stdout.splitlines()
    return sorted(map(json.loads, lines), key=lambda line: line["ids"]["office"] or "")


@pytest.mark.parametrize("nodes", ["hub", "kafka"], indirect=True)
def test_damage_is_found_and_repaired_from_the_other_home(nodes):
    office, shop = nodes
    stock(office, shop, 1000)
    assert differences(shop, status=0) == []

    damage(shop, "1", None)
    damage(shop, "2", b'{"price":99}')
    damage(office, "3", None)
    assert [(it["finding"], it["ids"], it["fields"]) for it in differences(shop)] == [
        ("missing", {"shop": "3", "office": None}, []),
        ("missing", {"shop": None, "office": "1"}, []),
        ("different", {"shop": "2", "office": "2"}, ["price"]),
    ]
    assert "Differences between the systems: 3" in shop.call("status", status=1).stdout

    refused = shop.call("compare", "--repair-from", "office", input="n\n", status=1)
    assert "To create: 1, to change: 1, to delete: 1." in refused.stderr
    right = office.records()
    assert shop.records() != right
    shop.call("compare", "--repair-from", "office", "--yes")
    until(lambda: shop.records() == right)
    assert differences(office, status=0) == []
    assert office.records() == right


@pytest.mark.parametrize("nodes", ["hub", "kafka"], indirect=True)
def test_a_healthy_exchange_under_load_shows_no_difference(nodes):
    office, shop = nodes
    stock(office, shop, 200)
    enough = threading.Event()

    def edit():
        number = 0
        while not enough.wait(0.01):
            number += 1
            nodes[number % 2].save(("Item", str(number % 230), {"price": number % 3}))

    user = threading.Thread(target=edit)
    user.start()
    try:
        results = [each for _ in range(3) for each in compare.compare(shop.node, (), go_on)]
        shop.call("types", "pause", "Item")  # so that some objects are surely on their way
        office.save(("Item", "last", {"price": 1}))
        until(lambda: shop.counts("inbox").get("pending", 0) > 20)
        results += compare.compare(shop.node, (), go_on)
    finally:
        enough.set()
        user.join()
    assert results[-1].on_their_way
    assert {(result.problem, result.differences) for result in results} == {(None, 0)}


def test_without_the_engine_another_home_is_not_called_equal(nodes):
    _, shop = nodes
    shop.stop()
    assert "only while the exchange is running" in shop.call("compare", status=1).stderr


def test_a_client_learns_nothing_of_a_type_that_the_hub_keeps_from_it(nodes, hub):
    office, shop = nodes
    limit_client(hub.home, "shop", None, ("Item",))
    office.save(("Partner", "1", {"name": "Secret"}))
    stock(office, shop, 3)
    for node in nodes:
        items, partners = compare.compare(node.node, (), go_on)
        assert items.is_equal
        assert (partners.problem.code, partners.counts) == ("type_not_allowed", None)


def test_a_client_that_came_too_late_for_the_messages_is_filled_by_a_repair(nodes, hub, tmp_path):
    office, shop = nodes
    stock(office, shop, 3)
    until(lambda: not hub.waiting())
    with closing(apsw.Connection(str(hub.home / "hub.db"))) as connection:
        connection.set_busy_timeout(30_000)
        connection.execute("DELETE FROM messages")  # as its retention does
    with RealNode(tmp_path / "late", types={"Item": {"direction": "receive"}}).join(hub) as late:
        late.start()
        until(lambda: "office" in peers(late) and "late" in peers(office))
        assert late.records() == {}
        repaired = late.call("compare", "--repair-from", "office", "--yes")
        assert "To create: 3, to change: 0, to delete: 0." in repaired.stderr
        until(lambda: late.records() == office.records())


def test_a_node_keeps_back_the_types_that_it_does_not_exchange(tmp_path):
    with SteppedNode(tmp_path / "office", types={"Salary": {"direction": "none"}}) as office:
        office.save("Salary", "1", {"sum": 5})
        office.store.peers.note_contact("main", {"shop": True}, office.clock.now())
        replies = []
        office.runtime.service.send = lambda peer, kind, body, about: replies.append(body)
        call = codec.encode(["scan", ["Salary", {}]])
        frame = msgspec.msgpack.encode(Frame("1", "call", zlib.compress(call)))
        for body in (b"not a frame", frame):
            message = ServiceMessage("shop", CALLS, body, sent=office.clock.now())
            office.runtime.service.deliver(message)
        Answerer(office.runtime).step()
        [reply] = (Assembler().add(ServiceMessage("office", REPLIES, body)) for body in replies)
        assert (reply.word, codec.decode(reply.content)["code"]) == ("failed", "type_not_exchanged")
