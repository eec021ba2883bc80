import pytest

from operator_app.core.causes.home import NO_SECRET
from operator_app.core.filters import Filter
from operator_app.core.states import State
from operator_app.exchange.upkeep.notifier import Notifier
from operator_app.operations import bulk, channels, errors, status
from operator_app.store.health import Role
from tests.support.foreign_hub import ForeignHub
from tests.support.nodes import RealNode
from tests.support.waiting import until

BEGAN, ENDED = "shop: the exchange needs attention", "shop: the trouble is over"
OUTAGE = NO_SECRET.problem(name="main", variable="X")
FAILED = Filter(states=frozenset({State.FAILED}))


class Watch:
    def __init__(self, shop, *addresses):
        self.shop = shop
        shop.node.secrets.keep_in_memory("alerts", " ".join(addresses))
        self.cycle = Notifier(shop.runtime)

    def wait(self, seconds):
        """Looks now, and again when the time has passed."""
        for span in (0, seconds):
            self.shop.clock.advance(span)
            self.cycle.look()
            self.cycle.finish()


@pytest.fixture
def watch(shop, webhook):
    return Watch(shop, webhook.address())


def titles(webhook):
    return [title for _, title, _ in webhook.notices]


def test_an_outage_gives_one_notice_when_it_has_lasted_and_one_when_it_is_over(
    shop, watch, webhook
):
    for role in (Role.SEND, Role.RECEIVE):
        shop.runtime.breaker("main", role).failed(OUTAGE)
    watch.wait(59)
    assert not webhook.notices
    watch.wait(1)
    watch.wait(3600)
    assert webhook.notices == [("/hook", BEGAN, f"main: {OUTAGE.title()}\n{OUTAGE.advice()}")]
    for role in (Role.SEND, Role.RECEIVE):
        shop.runtime.breaker("main", role).succeeded()
    watch.wait(60)
    watch.wait(3600)
    assert webhook.notices[1:] == [("/hook", ENDED, f"Resolved: main: {OUTAGE.title()}")]


def test_a_channel_that_keeps_going_down_and_up_is_one_trouble(shop, watch, webhook):
    breaker = shop.runtime.breaker("main", Role.SEND)
    for _ in range(5):
        breaker.failed(OUTAGE)
        watch.wait(90)
        breaker.succeeded()
        watch.wait(10)
    assert titles(webhook) == [BEGAN]


def test_trouble_that_passes_soon_gives_no_notice(shop, watch, webhook):
    shop.apply(b"{")
    watch.wait(30)
    bulk.discard(shop.node, bulk.discardable(shop.node, FAILED))
    watch.wait(3600)
    assert not webhook.notices


def test_a_restart_repeats_no_notice_and_still_tells_the_end(shop, watch, webhook):
    shop.apply(b"{")
    watch.wait(60)
    shop.restart()
    watch = Watch(shop, webhook.address())
    watch.wait(60)
    assert titles(webhook) == [BEGAN]
    errors.set_note(shop.node, errors.groups(shop.node)[0].signature, "Known")
    watch.wait(60)
    assert titles(webhook) == [BEGAN, ENDED]


def test_a_silent_channel_is_trouble_until_something_comes(shop, watch, webhook):
    shop.configure(alerts={"silence_hours": 6, "after": 0})
    watch.wait(5 * 3600)
    shop.runtime.breaker("main", Role.RECEIVE).succeeded()
    assert not webhook.notices
    watch.wait(3601)
    assert webhook.notices[0][2].startswith("main: Nothing received for 6 h")
    shop.runtime.breaker("main", Role.RECEIVE).succeeded(with_data=True)
    watch.wait(3600)
    assert titles(webhook) == [BEGAN, ENDED]


def test_missing_exports_are_trouble_if_they_are_expected(shop, watch, webhook):
    shop.configure(alerts={"export_silence_hours": 24, "after": 0})
    watch.wait(25 * 3600)
    assert webhook.notices[0][2].startswith("No export has come for 24 h")


def test_a_paused_channel_is_neither_down_nor_silent(shop, watch, webhook):
    shop.configure(alerts={"silence_hours": 1, "after": 0})
    watch.wait(0)
    shop.runtime.breaker("main", Role.SEND).failed(OUTAGE)
    channels.pause(shop.node, "main")
    watch.wait(2 * 3600)
    assert not webhook.notices


def test_switched_off_notices_are_not_sent(shop, watch, webhook):
    shop.configure(alerts={"enabled": False})
    shop.apply(b"{")
    watch.wait(3600)
    assert not webhook.notices


def test_an_address_that_fails_is_shown_and_tried_again_without_repeats_to_others(shop, webhook):
    watch = Watch(shop, webhook.address("/hush-hush"), webhook.address("/second"))
    webhook.refusing.add("/hush-hush")
    shop.apply(b"{")
    watch.wait(60)
    watch.wait(60)
    [line] = [each.line() for each in status.read(shop.node).alerts if each.about == "alerts"]
    assert line == "alerts: A notice could not be sent to address 1 (JSON)"
    webhook.refusing.clear()
    watch.wait(60)
    assert [path for path, _, _ in webhook.notices] == ["/second", "/hush-hush"]
    assert [each.key for each in status.read(shop.node).alerts] == ["failed"]
    files = (shop.store.home.path / name for name in ("exchange.db", "exchange.db-wal"))
    assert not any(b"hush-hush" in file.read_bytes() for file in files)


def test_with_no_addresses_and_no_keyring_nothing_more_is_wrong(shop):
    shop.apply(b"{")
    Watch(shop).wait(60)
    assert [each.key for each in status.read(shop.node).alerts] == ["failed"]


def test_an_engine_with_no_window_tells_in_russian(tmp_path, webhook):
    alerts = {"after": 0, "language": "ru"}
    with ForeignHub(["shop"]) as hub, RealNode(tmp_path / "shop", alerts=alerts) as shop:
        shop.join(hub).set_secret("alerts", webhook.address())
        hub.put("shop", b"{")
        shop.start()
        [(_, title, text)] = until(lambda: webhook.notices)
    assert title == "shop: обмен требует внимания"
    assert text.startswith("Сообщений с ошибкой: 1")


def test_the_test_command_sends_a_notice_or_says_which_address_is_wrong(tmp_path, webhook):
    with RealNode(tmp_path / "shop") as shop:
        shop.set_secret("alerts", f"{webhook.address()}, nonsense://me:hush-hush@127.0.0.1")
        said = shop.call("alerts", "test", status=2).stderr
    assert titles(webhook) == ["shop: a test notice"]
    assert "Address 2 for notices is not understood" in said
    assert "hush-hush" not in said
