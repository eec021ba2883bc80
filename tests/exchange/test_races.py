"""Races between threads, staged step by step: a handler pauses while the test does something."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from operator_app.core import codec
from operator_app.exchange.inbound.worker import InboxWorker
from operator_app.exchange.workers import object_locks
from tests.support.stepped import envelope


@pytest.fixture
def stage(monkeypatch):
    """A module that handlers import, to call back into the test."""
    stage = SimpleNamespace()
    monkeypatch.setitem(sys.modules, "stage", stage)
    return stage


def test_a_record_that_a_program_saves_while_a_message_is_applied_stays_and_is_sent(shop, stage):
    shop.save("Item", "1", {"name": "first"})
    shop.take_outbox()
    shop.use_handlers("""
import stage
from operator_app.api import inbound

@inbound("Rename")
def rename(message, context):
    context.save({**context.read("Item", "1"), **message.data}, "Item", "1")
    stage.before_the_commit()
""")
    stage.before_the_commit = lambda: shop.save("Item", "1", {"name": "the program's"})
    shop.apply(envelope("a", {"name": "the message's"}, type="Rename"))

    assert shop.states() == ["done"]
    assert shop.records()["Item", "1"] == {"name": "the program's"}
    assert codec.decode(shop.take_outbox()[-1])["data"] == {"name": "the program's"}


def test_a_message_goes_on_if_its_object_comes_between_its_search_and_its_commit(shop, stage):
    shop.use_handlers("""
import stage
from operator_app.api import inbound

@inbound("Order")
def take(message, context):
    try:
        item = context.require("Item", "1")
    except BaseException:
        stage.after_the_search()
        raise
    context.save({"item": item})
""")

    def another_thread_applies_the_item():
        shop.receive(envelope("1", {"name": "late"}))
        InboxWorker(shop.runtime, "inbox 2").step()
        assert shop.states() == ["processing", "done"]

    stage.after_the_search = another_thread_applies_the_item
    shop.apply(envelope("a", {}, type="Order"))

    assert shop.states() == ["done", "done"]  # although no time has passed


def test_of_two_handlers_that_wait_for_each_other_one_gives_way_at_once(shop, stage, monkeypatch):
    monkeypatch.setattr(object_locks, "LOCK_TIMEOUT", 20.0)  # so that no timeout ends the wait
    shop.use_handlers("""
import stage
from operator_app.api import inbound

@inbound("Transfer")
def transfer(message, context):
    for account in message.subject:
        moves = (context.read("Account", account) or {"moves": 0})["moves"]
        context.save({"moves": moves + 1}, "Account", account)
        stage.holding_an_account()
""")
    both_hold_one = threading.Barrier(2, lambda: setattr(stage, "holding_an_account", bool))
    stage.holding_an_account = lambda: both_hold_one.wait(10)
    shop.receive(envelope("ab", {}, type="Transfer"), envelope("ba", {}, type="Transfer"))

    with ThreadPoolExecutor(2) as threads:
        steps = [threads.submit(InboxWorker(shop.runtime, f"inbox {n}").step) for n in (2, 3)]
        for step in steps:
            step.result(timeout=10)
    assert sorted(shop.states()) == ["done", "pending"]

    shop.clock.advance(1)
    shop.work()
    assert [shop.records()["Account", name] for name in "ab"] == [{"moves": 2}] * 2
    assert [message.attempts for message in shop.messages()] == [0, 0]
