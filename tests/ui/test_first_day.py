"""The real window with a real engine and a real hub."""

import pytest

from operator_app.core.states import Queue
from operator_app.operations.engine import Phase
from tests.support.foreign_hub import ForeignHub
from tests.support.nodes import RealNode
from tests.support.stepped import envelope

FUSSY_HANDLER = """
from pathlib import Path
from operator_app.api import Refuse, inbound

@inbound("Item")
def take(message, context):
    if not Path(__file__).with_name("mended").exists():
        raise Refuse("the till is closed")
    context.save(message.data)
"""
HANGING_HANDLER = """
import threading
from operator_app.api import inbound

@inbound("Item")
def take(message, context):
    threading.Event().wait()
"""


@pytest.fixture
def hub():
    with ForeignHub(["shop", "erp"]) as running:
        yield running


@pytest.fixture
def shop(tmp_path):
    with RealNode(tmp_path / "shop") as node:
        yield node


def test_a_first_launch_leads_through_a_failure_and_its_retry_to_stop(hub, shop, window):
    shop.use_handlers(FUSSY_HANDLER)
    shop.configure(node="")
    user = window(shop.node)
    user.sees("Welcome to Exchange Operator")
    user.screenshot("welcome")
    user.click("Set up a channel")
    user.fill("This node's name", "shop")
    user.fill("Address", hub.url)
    user.fill("Client id", "shop")
    user.fill("Secret", "not the right one")
    user.click("Test connection")
    user.sees("does not accept the name or the secret")
    user.screenshot("first-channel")
    user.fill("Secret", hub.add_client("shop"))
    user.click("Test connection")
    user.sees("The connection works")
    user.click("Save and start")
    user.sees("This computer has no keyring")
    user.screenshot("no-keyring")
    user.click("Keep in memory")
    user.sees("Everything is fine")
    user.sees("Working")

    hub.put("shop", envelope("1042", {"total": 5}))
    user.sees("Failed messages: 1")
    user.click("Show")
    user.sees("the till is closed")
    (shop.path / "mended").touch()
    user.click(user.until(lambda: next((t for t in user.texts() if t.startswith("Retry")), None)))
    user.until(lambda: shop.counts(Queue.INBOX) == {"done": 1})
    user.go("overview")
    user.sees("Everything is fine")
    user.screenshot("fine")

    user.click("Stop")
    user.sees("The exchange is stopped")
    assert shop.node.engine.report() is None
    assert shop.records() == {("Item", "1042"): {"total": 5}}


def test_a_dead_hub_is_the_channels_state_and_a_paused_channel_is_no_trouble(stepped, window):
    stepped.node.secrets.keep_in_memory("main", "any secret")
    user = window(stepped.node)
    user.click("Start the exchange")
    user.sees("Down")
    assert "127.0.0.1:9" in user.sees("Channel “main”: ")
    user.screenshot("down")
    user.click("Pause")
    user.sees("Their messages wait: main")
    user.click("Resume")
    user.sees("Down")


def test_run_now_brings_what_waits_for_a_manual_channel(hub, shop, window):
    user = window(shop.join(hub, schedule="manual").node)
    hub.put("shop", envelope("1", {"a": 1}))
    user.click("Start")
    user.sees("On schedule")
    assert not shop.records()
    user.click("Run now")
    user.until(shop.records)


def test_a_stop_that_hangs_can_be_forced(hub, shop, window, monkeypatch):
    monkeypatch.setattr("operator_app.operations.engine.FORCE_AFTER", 0.3)
    shop.join(hub).use_handlers(HANGING_HANDLER)
    hub.put("shop", envelope("1", {}))
    user = window(shop.node)
    user.click("Start")
    user.until(lambda: shop.counts(Queue.INBOX) == {"processing": 1})
    user.click("Stop")
    user.click("Force stop")
    user.sees("The exchange is stopped")
    assert shop.node.engine.report() is None


def test_closing_asks_before_it_stops_its_own_engine(hub, shop, window, qtbot):
    user = window(shop.join(hub).node)
    user.click("Start")
    user.sees("Exchange running")
    user.shell.close()
    user.click("Cancel")
    assert user.shell.isVisible()
    with qtbot.waitSignal(user.shell.ended, timeout=30_000):
        user.shell.close()
        user.click("Stop and quit")
    assert shop.node.engine.report() is None


def test_with_a_tray_the_exchange_goes_on_when_the_window_is_closed(hub, shop, window):
    user = window(shop.join(hub).node)
    user.shell.tray.show()
    user.click("Start")
    user.sees("Exchange running")
    user.shell.close()
    assert not user.shell.isVisible()
    hub.put("shop", envelope("1", {"a": 1}))
    user.until(shop.records)
    user.menu("Open the window")
    user.sees("Exchange running")


def test_an_engine_that_runs_as_a_service_is_shown_and_outlives_the_window(
    hub, shop, window, qtbot
):
    shop.join(hub).start()
    user = window(shop.node)
    user.sees("Started outside this window")
    assert user.shell.engine.phase is Phase.RUNNING
    with qtbot.waitSignal(user.shell.ended):
        user.shell.close()
    assert shop.node.engine.report()
