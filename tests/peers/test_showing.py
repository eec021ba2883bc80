"""What the operator of a sender sees of its receivers: in `status`, the commands and the window."""

import pytest

from operator_app.core import codec
from operator_app.core.causes.peers import NO_SERVICE
from operator_app.core.states import Queue
from operator_app.operations import doctor, errors, status
from operator_app.operations.engine import EngineState, Phase
from operator_app.store.health import Health, Role
from operator_app.ui.theme import Tone
from operator_app.ui.verdict import verdict_on
from tests.support.nodes import RealNode
from tests.support.peers import deliver, troubled_shop
from tests.support.stepped import envelope, reference


@pytest.fixture
def office(at_hub):
    return at_hub("office")


@pytest.fixture
def shop(at_hub):
    return at_hub("shop", retry={"attempts": 1})


def troubles(node):
    return {it.problem.code: it.problem.params["count"] for it in status.read(node.node).alerts}


def verdict(node):
    found = status.read(node.node)
    for each in found.nodes:
        each.channels = []  # no engine runs them
    return verdict_on(EngineState(Phase.RUNNING), found)


def test_failures_at_a_receiver_are_trouble_at_the_sender(office, shop):
    troubled_shop(office, shop)
    failed = office.messages(Queue.OUTBOX)[1]

    with RealNode(office.store.home.path) as commands:
        text = commands.call("status", status=1).stdout
        found = codec.decode(commands.call("status", "--json", status=1).stdout)
        shown = commands.call("messages", "show", failed.id).stdout

    assert "Our messages that failed at “shop”: 2" in text
    assert "other node shop: failing, last contact 20" in text
    assert "1 postponed there: " in text
    other = found["nodes"]["office"]["other_nodes"]["shop"]
    assert (other["failed"], other["postponed"], other["pending"]) == (2, 1, 0)
    assert "done (failed at shop)" in shown
    assert "Нет цены" in shown.partition("Receivers:")[2]
    cautions = [it.part for it in doctor.examine(office.store.home.path) if it.is_caution]
    assert "exchange" in cautions


def test_the_trouble_ends_when_the_receivers_operator_notes_it_or_the_node_is_forgotten(
    office, shop
):
    troubled_shop(office, shop)
    assert troubles(office) == {"failed_there": "2"}
    with RealNode(office.store.home.path) as commands:
        commands.call("channels", "forget", "shop")
        commands.call("channels", "forget", "shop", status=2)
    assert troubles(office) == {}

    [group] = errors.groups(shop.node)
    errors.set_note(shop.node, group.signature, "known")
    deliver(office, shop)

    assert office.store.peers.get("shop").summary.failed == 2
    assert troubles(office) == {}


def test_waiting_there_takes_the_green_away_and_after_an_hour_is_trouble(office, shop):
    office.save("Order", "1", {"item": reference("Item", "tea")})
    deliver(office, shop)
    assert troubles(office) == {}
    assert verdict(office).look.tone is Tone.WARNING

    shop.store.database.run("UPDATE message SET created = created - 3700")
    deliver(office, shop)

    assert troubles(office) == {"waiting_there": "1"}


def test_a_receivers_outage_is_trouble_once_our_messages_wait_for_it(office, shop):
    shop.store.health.put(Health("system", Role.WRITE, NO_SERVICE.problem(), since=1.0))
    office.save("Item", "1", {})
    office.send()
    shop.fetch()
    shop.report()
    office.listen()

    assert troubles(office) == {"system_down_there": "1"}


def test_a_silent_node_takes_the_green_away_but_another_program_does_not(office, shop):
    office.apply(envelope("1", {}, source="till"))
    office.store.database.run("UPDATE peer SET last_contact = last_contact - 1000")
    assert [peer.answers for peer in status.read(office.node).nodes[0].peers] == [False]
    assert verdict(office).look.tone is Tone.GOOD

    office.store.peers.note_contact("main", {"shop": True}, office.clock.now() - 1000)

    assert verdict(office).title == "No recent word from shop"
