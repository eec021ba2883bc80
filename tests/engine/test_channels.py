import json

from operator_app.operations import channels
from tests.support.stepped import envelope
from tests.support.waiting import until
from tests.support.wire import Answer


def journal(node):
    return dict(node.store.database.rows("SELECT title, count FROM journal WHERE about = 'main'"))


def refuse(hub, status, word=b""):
    hub.intercept = lambda request: (
        Answer(status) if request.path == "/send" and word in request.body else None
    )


def test_an_outage_spends_no_attempt_is_recorded_once_and_ends_by_itself(shop, hub):
    shop.join(hub, direction="send").save(*(("Item", str(n), {}) for n in range(20)))
    refuse(hub, 503)
    shop.start()
    until(lambda: hub.calls["/send"] >= 7)
    assert "503" in shop.call("status", status=1).stdout
    hub.intercept = lambda request: None
    channels.run_now(shop.node, "main")
    until(lambda: shop.counts("outbox") == {"done": 20})
    assert shop.store.database.value("SELECT max(attempts) FROM message") == 0
    assert list(journal(shop).values()) == [1, 1]
    shop.call("status", status=0)


def test_a_message_that_alone_meets_an_outage_is_at_fault(shop, hub):
    shop.join(hub).configure(retry={"attempts": 1})
    shop.save(*(("Item", str(n), {"poison": True} if n == 3 else {}) for n in range(20)))
    refuse(hub, 502, b"poison")
    shop.run_until_idle(status=1)
    assert shop.counts("outbox") == {"done": 19, "failed": 1}
    assert not any(health.problem for health in shop.store.health.all())


def test_a_fault_spends_attempts_and_a_refusal_fails_at_once(shop, hub):
    shop.join(hub).configure(retry={"attempts": 3})
    for status, attempts in ((500, 3), (422, 1)):
        refuse(hub, status)
        hub.calls.clear()
        shop.save(("Item", str(status), {}))
        shop.run_until_idle(status=1)
        assert hub.calls["/send"] == attempts
    assert shop.counts("outbox") == {"failed": 2}


def test_what_waits_in_the_outbox_follows_the_nodes_new_name(shop, hub):
    shop.join(hub).configure(node="misspelt")
    shop.save(("Item", "1", {}))
    refuse(hub, 413)
    shop.run_until_idle(status=1)
    hub.intercept = lambda request: None
    shop.configure(node="shop")
    shop.call("messages", "retry", "--state", "failed")
    shop.run_until_idle()
    assert [json.loads(body)["source"] for body in hub.waiting("erp")] == ["shop"]


def test_a_manual_channel_works_only_when_told(shop, hub):
    shop.join(hub, schedule="manual").save(("Item", "ours", {}))
    hub.put("shop", envelope("theirs", {}))
    shop.start()
    until(lambda: shop.counts("outbox"))
    assert not hub.calls
    channels.run_now(shop.node, "main")
    until(lambda: shop.counts("outbox") == shop.counts("inbox") == {"done": 1})


def test_a_run_that_would_overlap_the_last_is_skipped(shop, hub):
    hub.quirks.delay = 0.3
    shop.join(hub, schedule="interval", interval=0.1).start()
    until(lambda: any("skipped" in title for title in journal(shop)))
    hub.put("shop", envelope("1", {}))
    until(shop.records)
