from operator_app.core import codec
from operator_app.store.locks import Owner
from tests.support.stepped import reference

HANDLER = """
from operator_app.api import outbound

@outbound("Catalog.*")
def publish(change, context):
    data = context.read(change)
    context.partitionkey = "all"
    return None if data.get("internal") else {**data, "checked": 1 / data.get("divisor", 1) > 0}
"""


def sent(node):
    return [codec.decode(body) for body in node.take_outbox()]


def test_repeated_edits_fold_into_one_envelope(shop):
    for n in range(5):
        shop.save("Item", "1", {"n": n})
    assert shop.states("changes") == ["pending"]
    (event,) = sent(shop)
    assert (event["source"], event["subject"], event["data"]) == ("shop", "1", {"n": 4})
    assert int(event["version"]) >= shop.clock.now() * 1000


def test_versions_grow_even_when_the_clock_goes_back(shop):
    shop.save("Item", "1", {"n": 1})
    (first,) = sent(shop)
    shop.clock.wall -= 86400
    shop.save("Item", "1", None)
    (second,) = sent(shop)
    assert second["deleted"] is True and int(second["version"]) > int(first["version"])


def test_unchanged_content_is_not_sent_again_unless_asked(shop):
    shop.save("Item", "1", {"n": 1})
    (first,) = sent(shop)
    shop.save("Item", "1", {"n": 1})
    assert sent(shop) == []
    shop.send_again("Item", "1")
    (again,) = sent(shop)
    assert (again["version"], again["repeats"]) == (first["version"], first["id"])


def test_each_channel_that_takes_the_type_gets_the_same_envelope(shop):
    other = {"kind": "hub", "url": "http://127.0.0.1:9", "client_id": "shop"}
    shop.configure(channels={"docs": other | {"types": ["Document.*"]}})
    shop.save("Document.Order", "1", {})
    shop.save("Item", "1", {})
    shop.work()
    rows = shop.store.queues.read([message.id for message in shop.messages("outbox")])
    assert [(row.channel, row.type) for row in rows] == [
        ("main", "Document.Order"),
        ("docs", "Document.Order"),
        ("main", "Item"),
    ]
    assert rows[0].body == rows[1].body


def test_a_handler_shapes_or_keeps_back_what_is_sent(shop):
    shop.use_handlers(HANDLER)
    shop.save("Catalog.Items", "1", {})
    shop.save("Catalog.Items", "2", {"internal": True})
    (event,) = sent(shop)
    assert (event["data"], event["partitionkey"]) == ({"checked": True}, "all")
    shop.save("Catalog.Items", "1", None)
    assert [event["deleted"] for event in sent(shop)] == [True]


def test_a_handler_that_raises_fails_its_change_and_the_next_edit_revives_it(shop):
    shop.use_handlers(HANDLER)
    shop.configure(retry={"attempts": 1})
    shop.save("Catalog.Items", "1", {"divisor": 0})
    assert sent(shop) == []
    assert "ZeroDivisionError" in shop.messages("changes")[0].problem.title()
    shop.save("Catalog.Items", "1", {"divisor": 2})
    assert len(sent(shop)) == 1
    assert shop.states("changes") == ["done"]


def test_an_edit_made_while_the_change_is_in_work_registers_again(shop):
    shop.use_handlers(
        "from operator_app.api import Exchange, outbound\n"
        "@outbound('Item')\n"
        "def publish(change, context):\n"
        "    data = context.read(change)\n"
        "    if data['n'] == 1:\n"
        f"        with Exchange({str(shop.store.home.path)!r}) as exchange:\n"
        "            exchange.save('Item', '1', {'n': 2})\n"
        "    return data\n"
    )
    shop.save("Item", "1", {"n": 1})
    assert [event["data"]["n"] for event in sent(shop)] == [1, 2]


def test_an_object_that_was_never_sent_goes_along_with_its_referrer(shop):
    shop.configure(types={"Group": {"direction": "none"}})
    shop.save("Group", "g", {})
    assert sent(shop) == []
    shop.configure(types={"Group": {"direction": "both"}, "Currency": {"direction": "none"}})
    shop.save("Item", "1", {"group": reference("Group", "g"), "in": reference("Currency", "rub")})
    item, group = sent(shop)
    assert group["subject"] == "g"
    assert item["data"]["in"] == reference("Currency", "rub") | {"$unexchanged": True}


def test_messages_for_a_removed_channel_fail_where_the_operator_sees_them(shop):
    shop.save("Item", "1", {})
    shop.work()
    shop.configure(channels={"main": {"direction": "receive"}})
    shop.watchdog.step()
    assert [message.problem.code for message in shop.messages("outbox")] == ["channel_removed"]


def test_a_deletion_goes_out_behind_an_edit_in_work_although_the_clock_went_back(shop):
    shop.save("Item", "1", {})
    claim = shop.store.claims.claim("changes", Owner("test", "test"), 1)
    shop.clock.wall -= 5
    shop.save("Item", "1", None)
    shop.store.claims.settle(claim, [])
    assert [event["deleted"] for event in sent(shop)] == [True]
