import random

import pytest

from operator_app.store.locks import Owner
from tests.support.stepped import envelope, exchange, reference

UUID = "c04853c5-3689-11f1-926c-0800270bc6cb"


def bodies(node, queue, state):
    ids = [message.id for message in node.messages(queue) if message.state == state]
    return [message.body for message in node.store.queues.read(ids)]


@pytest.fixture
def pair(make_node):
    a, b = make_node("a"), make_node("b")
    a.save("Item", "1", {"by": "nobody"})
    exchange(a, b)
    a.clock.advance(1)
    return a, b


def test_what_was_applied_is_not_echoed(pair):
    _, b = pair
    b.save("Item", "1", {"by": "nobody"})
    assert b.take_outbox() == []


def test_the_later_edit_wins_and_the_loser_is_kept(pair):
    a, b = pair
    a.save("Item", "1", {"by": "a"})
    a.clock.advance(1)
    b.save("Item", "1", {"by": "b"})
    exchange(a, b)
    assert a.records() == b.records() == {("Item", "1"): {"by": "b"}}
    assert b'"by":"a"' in bodies(b, "inbox", "superseded")[0]


def test_an_unsent_edit_that_loses_is_kept_as_a_conflict(pair):
    a, b = pair
    a.save("Item", "1", {"by": "a"})
    a.clock.advance(1)
    b.save("Item", "1", {"by": "b"})
    a.receive(*b.take_outbox())
    a.inbox_worker.step()
    assert a.records() == {("Item", "1"): {"by": "b"}}
    assert [each.conflict.ours for each in a.store.conflicts.open()] == [b'"a"']
    exchange(a, b)
    assert a.records() == b.records() == {("Item", "1"): {"by": "b"}}


def test_an_unsent_edit_that_wins_is_heard_of_even_if_it_is_undone(pair):
    a, b = pair
    b.save("Item", "1", {"by": "b"})
    a.clock.advance(1)
    a.save("Item", "1", {"by": "a"})
    a.receive(*b.take_outbox())
    a.inbox_worker.step()
    a.save("Item", "1", {"by": "nobody"})
    exchange(a, b)
    assert a.records() == b.records() == {("Item", "1"): {"by": "nobody"}}


def test_an_edit_comes_home_although_the_other_node_knows_it_under_another_id(make_node):
    a, b = make_node("a"), make_node("b", types={"Item": {"direction": "none"}})
    b.save("Item", "1", {"name": "b's own"})
    b.work()
    b.configure(types={"Item": {"direction": "both"}})
    a.save("Item", "1", {"name": "a's"})
    exchange(a, b)
    (id_at_b,) = (id for _, id in b.records() if id != "1")
    b.save("Item", id_at_b, {"name": "edited"})
    b.save("Order", "o", {"item": reference("Item", id_at_b)})
    exchange(a, b)
    assert a.records() == {
        ("Item", "1"): {"name": "edited"},
        ("Order", "o"): {"item": reference("Item", "1")},
    }


@pytest.mark.parametrize("seed", range(12))
def test_three_nodes_end_up_equal_whatever_the_order_of_events(make_node, seed):
    rng = random.Random(seed)
    nodes = [make_node(name, types={"Item": {"natural_key": ["code"]}}) for name in "abc"]
    for node in nodes:
        for code in "xy":
            node.save("Item", f"{node.name}-{code}", {"code": code, "n": 0})
    exchange(*nodes)
    in_flight = []
    for _ in range(120):
        node, code, move = rng.choice(nodes), rng.choice("xy"), rng.random()
        if move < 0.35:
            data = None if rng.random() < 0.2 else {"code": code, "n": rng.randrange(3)}
            node.save("Item", f"{node.name}-{code}", data)
        elif move < 0.55:
            sent = node.take_outbox()
            in_flight += [(other, body) for body in sent for other in nodes if other is not node]
        elif move < 0.9 and in_flight:
            receiver, body = in_flight.pop(rng.randrange(len(in_flight)))
            receiver.receive(body)
            receiver.inbox_worker.step()
        else:
            node.clock.wall += rng.choice([-5, 0.001, 5])
    for receiver, body in in_flight:
        receiver.apply(body)
    exchange(*nodes)
    first, *others = (sorted(map(str, node.records().values())) for node in nodes)
    assert others == [first, first]


TALLY = """
from operator_app.api import inbound

@inbound("Receipt")
def take(message, context):
    item = context.read("Item", "1")
    context.save({**item, "sold": item.get("sold", 0) + 1}, "Item", "1")
    if message.data["tell"]:
        context.send("Item", "1")
"""


def test_what_a_handler_changes_and_sends_is_a_new_version(pair):
    a, b = pair
    b.save("Item", "1", {"by": "b"})
    exchange(a, b)
    a.use_handlers(TALLY)
    sent = []
    for number in "12":
        a.apply(envelope(number, {"tell": True}, type="Receipt"))
        sent += a.take_outbox()
    b.apply(*reversed(sent))
    assert a.records() == b.records() == {("Item", "1"): {"by": "b", "sold": 2}}


def test_an_unsent_edit_that_a_handler_builds_on_is_still_sent(pair):
    a, b = pair
    a.use_handlers(TALLY)
    a.save("Item", "1", {"by": "a"})
    a.receive(envelope("r", {"tell": False}, type="Receipt"))
    a.inbox_worker.step()
    exchange(a, b)
    assert b.records()["Item", "1"]["by"] == "a"


def test_an_unsent_edit_does_not_lose_to_a_message_that_the_handler_passes_over(pair):
    a, b = pair
    a.use_handlers(
        "from operator_app.api import inbound\ninbound('Item', whole_state=True)(lambda *_: None)"
    )
    a.save("Item", "1", {"by": "a"})
    a.receive(envelope("1", {"by": "erp"}, aliases='[["a", "Item", "1"]]'))
    a.inbox_worker.step()
    exchange(a, b)
    assert a.records() == b.records() == {("Item", "1"): {"by": "a"}}


@pytest.mark.parametrize(("ours", "theirs"), [(None, {"by": "b"}), ({"by": "a"}, None)])
def test_a_change_that_loses_while_it_is_in_work_is_neither_sent_nor_failed(pair, ours, theirs):
    a, b = pair
    a.save("Item", "1", ours)
    b.save("Item", "1", theirs)
    claim = a.store.claims.claim("changes", Owner("test", "test"), 1)
    a.apply(*b.take_outbox())
    a.store.claims.settle(claim, [])
    exchange(a, b)
    assert a.records() == b.records() == ({("Item", "1"): theirs} if theirs else {})
    assert "failed" not in a.states("changes")


def test_a_discarded_deletion_that_is_retried_spares_the_object_saved_since(pair):
    a, b = pair
    a.save("Item", "1", None)
    deletion = a.messages("changes")[-1].id
    a.store.moves.discard([deletion])
    a.clock.advance(1)
    a.save("Item", "1", {"by": "a"})
    exchange(a, b)
    a.store.moves.retry([deletion])
    exchange(a, b)
    assert a.records() == b.records() == {("Item", "1"): {"by": "a"}}


def test_sending_the_winner_of_a_tie_again_does_not_make_it_lose(make_node):
    a = make_node("a")
    a.apply(envelope(UUID, {"by": "c"}, source="c", version="5"))
    a.send_again("Item", UUID)
    a.work()
    a.apply(envelope(UUID, {"by": "b"}, source="b", version="5"))
    assert a.records() == {("Item", UUID): {"by": "c"}}
