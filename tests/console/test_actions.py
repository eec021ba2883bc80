import pytest

from operator_app.core.filters import Filter
from operator_app.core.problems import Trouble
from operator_app.core.states import Actor, Queue, State
from operator_app.operations import bulk, editing, errors, messages, workers
from operator_app.store.locks import Owner
from tests.support.console import PICKY, mend, order
from tests.support.stepped import envelope, reference

FAILED = Filter(states=frozenset({State.FAILED}))


@pytest.fixture
def shop(make_node):
    node = make_node("shop")
    node.use_handlers(PICKY)
    return node


@pytest.fixture
def engine_between_batches(shop, monkeypatch):
    """As progress: the engine gets a whole turn after every single message."""
    monkeypatch.setattr(bulk, "BATCH", 1)
    return lambda done, total: shop.work() or True


def test_failures_that_differ_in_ids_and_numbers_are_one_group(shop):
    shop.apply(*(order(f"o{n}", refused=f"no till {n}") for n in range(3)))
    shop.clock.advance(60)
    shop.apply(order("late", refused="no till 77"), order("x", refused="too late"), b"junk")
    tills, *others = errors.groups(shop.node)
    assert (tills.problem.title(), tills.count) == ("Order was refused: no till …", 4)
    assert (tills.last - tills.first, tills.queues) == (60, {Queue.INBOX: 4})
    assert [group.count for group in others] == [1, 1]
    mend(shop)
    assert bulk.retry(shop.node, tills.filter).count == 4
    shop.work()
    assert shop.states() == ["done"] * 4 + ["failed"] * 2


def test_a_note_covers_later_failures_of_its_cause_until_it_is_removed(shop):
    shop.apply(order("a", refused="no till 1"), order("b", refused="no till 2"), b"junk")
    signature = errors.groups(shop.node)[0].signature
    errors.set_note(shop.node, signature, "Known")
    shop.apply(order("c", refused="no till 3"))
    assert errors.unnoted(shop.node) == 1
    assert [group.note for group in errors.groups(shop.node)] == ["", "Known"]
    errors.set_note(shop.node, signature, " ")
    assert errors.unnoted(shop.node) == 4


def test_a_retry_counts_only_what_changed_and_leaves_the_discarded_unless_asked(shop):
    shop.apply(order("a", refused="no"), order("a"), order("b"), order("c", refused="no"))
    bulk.discard(shop.node, [4])
    assert bulk.retry(shop.node, Filter()).count == 1
    assert shop.states() == ["pending", "pending", "done", "discarded"]
    assert bulk.retry(shop.node, Filter(ids=(3, 4))).count == 1
    assert messages.row(shop.node, 1).attempts == 0
    history = messages.detail(shop.node, 4).history
    assert [step.state for step in history] == ["failed", "discarded", "pending"]


def test_nothing_that_is_being_discarded_slips_through_to_the_engine(shop, engine_between_batches):
    shop.apply(order("a", refused="no"), *(order("a", n) for n in range(5)))
    ids = bulk.discardable(shop.node, Filter(type="Order"))
    assert bulk.discard(shop.node, ids, engine_between_batches).count == 6
    assert shop.records() == {}


def test_a_bulk_retry_keeps_the_order_of_a_key_beside_the_engine(shop, engine_between_batches):
    shop.apply(order("a", 1, "no"), *(order("a", n) for n in (2, 3, 4, 5)))
    bulk.discard(shop.node, [2, 4])
    copy = editing.edit_and_retry(shop.node, 1, order("a", 0, "still no"))
    shop.work()
    mend(shop)
    assert bulk.retry(shop.node, Filter(ids=(2, 4, copy)), engine_between_batches).count == 3
    shop.work()
    assert shop.records()["Order", "a"]["log"] == [0, 2, 3, 4, 5]


def test_a_cancelled_retry_tells_the_true_count_also_in_the_journal(shop, monkeypatch):
    monkeypatch.setattr(bulk, "BATCH", 2)
    shop.apply(*(order(f"o{n}", refused="no") for n in range(7)))
    assert bulk.retry(shop.node, FAILED, lambda done, total: done < 4) == bulk.Changed(4, True)
    assert shop.states() == ["pending"] * 4 + ["failed"] * 3
    assert workers.journal(shop.node, 1)[0].problem.title() == "Messages retried: 4"


def test_the_counts_follow_every_move(shop):
    shop.apply(*(order(subject, refused="no") for subject in "abcd"))
    bulk.discard(shop.node, [1, 2, 3])
    bulk.retry(shop.node, Filter(ids=(1, 4)))
    editing.edit_and_retry(shop.node, 2, order("b"))
    counts = {state: n for state, n in shop.store.queues.counts()[Queue.INBOX].items() if n}
    assert counts == {"pending": 3, "superseded": 1, "discarded": 1}


def test_a_paused_type_waits_while_the_others_go_on(shop):
    messages.pause_type(shop.node, "Order")
    shop.apply(order("a"), envelope("b", {}))
    assert (shop.states(), messages.detail(shop.node, 1).paused) == (["pending", "done"], True)
    messages.pause_type(shop.node, "Order", paused=False)
    shop.work()
    assert shop.states() == ["done", "done"]


def test_an_edit_is_a_linked_copy_and_the_original_stays_as_it_came(shop):
    original = order("a", 1, "no")
    shop.apply(original)
    copy = editing.edit_and_retry(shop.node, 1, original.replace(b'"no"', b'""'))
    shop.work()
    assert (shop.states(), messages.body(shop.node, 1)) == (["superseded", "done"], original)
    assert messages.detail(shop.node, 1).copies == [copy]
    changed = [line for line in editing.changes_in(shop.node, copy).splitlines() if line[0] != " "]
    assert changed == ['-    "refused": "no"', '+    "refused": ""']


def test_a_mended_unreadable_message_joins_its_objects_order(shop):
    shop.receive(order("a", 1)[:-1], order("a", 2))
    copy = editing.edit_and_retry(shop.node, 1, order("a", 1))
    row = messages.row(shop.node, copy)
    assert (row.sender, row.type, row.subject) == ("erp", "Order", "a")
    assert messages.detail(shop.node, 2).blocked_by == row
    shop.work()
    assert shop.records()["Order", "a"]["log"] == [1, 2]


def test_an_outbox_message_is_sent_as_edited(shop):
    shop.save("Item", "a", {"n": 1})
    shop.work()
    (message,) = shop.messages(Queue.OUTBOX)
    edited = messages.body(shop.node, message.id).replace(b'"n":1', b'"n":2')
    editing.edit_and_retry(shop.node, message.id, edited)
    assert shop.take_outbox() == [edited]


@pytest.mark.parametrize("body", [b"{", b'{"specversion": "1.0"}', b"\xff", b""])
def test_an_edit_that_is_no_message_changes_nothing(shop, body):
    shop.apply(order("a", refused="no"))
    with pytest.raises(Trouble, match="not a valid message"):
        editing.edit_and_retry(shop.node, 1, body)
    assert shop.states() == ["failed"]


def test_a_message_that_is_done_cannot_be_edited_into_a_second_one(shop):
    shop.apply(order("a"))
    with pytest.raises(Trouble, match="cannot be edited"):
        editing.edit_and_retry(shop.node, 1, order("a", 2))


def test_a_readable_body_keeps_every_digit_and_shows_russian():
    body = rb'{"a":1.50,"b":"\u0427\u0430\u0439 \\u0427 \u0022 \ud83d\ude00"}'
    assert editing.readable(body).splitlines()[1:3] == [
        '  "a": 1.50,',
        r'  "b": "Чай \\u0427 \u0022 \ud83d\ude00"',
    ]


def test_overdue_work_is_shown_and_can_be_aborted(shop):
    shop.receive(envelope("a", {"to": reference("Item", "b")}))
    claim = shop.store.claims.claim(Queue.INBOX, Owner("run", "inbox 1"), 10)
    assert [work.overdue for work in workers.at_work(shop.node)] == [False]
    shop.clock.advance(61)
    (work,) = workers.at_work(shop.node)
    assert (work.thread, work.overdue, work.current.subject) == ("inbox 1", True, "a")
    workers.abort(shop.node, claim.lock)
    assert (workers.at_work(shop.node), shop.states()) == ([], ["failed"])
    with pytest.raises(Trouble, match="holds no messages"):
        workers.abort(shop.node, claim.lock)


def test_the_journal_folds_repeats_and_can_be_searched(shop):
    for _ in range(3):
        messages.pause_type(shop.node, "Заказ")
        messages.pause_type(shop.node, "Заказ", paused=False)
    (event,) = workers.journal(shop.node, 10, "заказ was PAUSED", Actor.OPERATOR)
    assert event.count == 3
    assert workers.journal(shop.node, 10, "заказ", Actor.ENGINE) == []
