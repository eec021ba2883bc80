"""Tables of values, computed fields, defaults and lookups, between two nodes that both edit."""

from decimal import Decimal

import pytest

from operator_app.core import codec
from operator_app.core.states import Queue
from tests.support.stepped import SteppedNode, envelope, exchange, reference


@pytest.fixture
def erp(tmp_path, node):
    with SteppedNode(tmp_path / "erp", node.clock) as erp:
        yield erp


def order(node):
    return node.records()["Order", "1"]


def edit(node, **fields):
    node.clock.advance(1)
    node.save("Order", "1", node.records().get(("Order", "1"), {}) | fields)


def conflicts(*nodes):
    return sum(node.store.database.value("SELECT count(*) FROM conflict") for node in nodes)


def test_values_go_both_ways_and_cause_no_reply(node, erp):
    statuses = {"new": "Новый", "packed": "Собран", "sent": "Собран", "done": ["Закрыт", "Архив"]}
    node.configure(
        types={"Order": {"rename": {"status": "Статус"}, "values": {"status": statuses}}}
    )
    edit(node, status="sent")
    exchange(node, erp)
    assert order(erp) == {"Статус": "Собран"}
    erp.send_again("Order", "1")
    exchange(node, erp)
    assert order(node) == {"status": "sent"}

    edit(erp, Статус="Архив")
    node.apply(*erp.take_outbox())
    assert (order(node), node.take_outbox()) == ({"status": "done"}, [])
    node.send_again("Order", "1")
    exchange(node, erp)
    assert order(erp) == {"Статус": "Архив"}


def test_a_value_that_is_not_listed_fails_in_either_direction(node):
    node.configure(types={"Item": {"values": {"unit": {"pc": "шт"}}}})
    node.apply(envelope("a", {"unit": "кг"}), envelope("b", {"unit": None}))
    node.save("Item", "c", {"unit": "box"})
    assert node.take_outbox() == []
    titles = [node.messages(queue)[0].problem.title() for queue in (Queue.INBOX, Queue.CHANGES)]
    assert titles == [f"“{it}” is not in the table of values of unit" for it in ("кг", "box")]
    assert node.records()["Item", "b"] == {"unit": None}


def test_a_computed_field_is_as_new_as_what_it_reads_and_no_newer(node, erp):
    erp.configure(types={"Order": {"incoming": {"name": "first + ' ' + last"}}})
    edit(node, first="Ann", last="Lee", note="")
    exchange(node, erp)
    edit(node, last="Ray")
    exchange(node, erp)
    assert order(erp)["name"] == "Ann Ray"
    edit(erp, name="Mrs Ray")
    edit(node, note="call first")
    exchange(node, erp)
    assert (order(erp)["name"], order(erp)["note"]) == ("Mrs Ray", "call first")
    assert conflicts(node, erp) == 0


def test_a_field_that_is_computed_on_sending_follows_a_dropped_field(node, erp):
    rules = {"outgoing": {"price": "cents / 100"}, "incoming": {"cents": "price * 100"}}
    node.configure(types={"Order": rules | {"drop": ["cents", "price"]}})
    edit(node, cents=1050, note="")
    exchange(node, erp)
    edit(node, cents=1100)
    exchange(node, erp)
    assert order(erp) == {"price": 11, "note": ""}
    edit(erp, price=12)
    edit(node, note="gift")
    exchange(node, erp)
    assert order(node) == {"cents": 1200, "note": "gift"}
    assert order(erp) == {"price": 12, "note": "gift"}
    assert conflicts(node, erp) == 0


def test_what_was_computed_from_a_nodes_edit_does_not_come_back_to_it(node, erp):
    erp.configure(types={"Order": {"incoming": {"name": "name + ', ' + size"}}})
    edit(node, name="Boots", size="41", note="")
    exchange(node, erp)
    edit(node, size="42")
    exchange(node, erp)
    edit(erp, note="seen")
    exchange(node, erp)
    assert order(erp)["name"] == "Boots, 42"
    assert order(node) == {"name": "Boots", "size": "42", "note": "seen"}


SUMS = {
    "incoming": {
        "Товары.Сумма": "Количество * Цена - (Скидка or 0)",
        "Итого": "sum(Товары.Сумма)",
    },
    "defaults": {"Товары.Склад": "main", "Валюта": "RUB"},
    "line_keys": {"Товары": ["sku"]},
}
SHOP = {
    "rename": {"items": "Товары", "items.qty": "Количество", "items.price": "Цена"},
    "drop": ["Итого", "Валюта", "items.Сумма", "items.Скидка", "items.Склад"],
}


def change_line(node, name, **columns):
    first, *others = order(node)[name]
    edit(node, **{name: [first | columns, *others]})


@pytest.fixture
def ordered(node, erp):
    node.configure(types={"Order": SHOP})
    erp.configure(types={"Order": SUMS})
    edit(node, items=[{"sku": "a", "qty": 2, "price": 10}, {"sku": "b", "qty": 1, "price": 5}])
    exchange(node, erp)
    assert (order(erp)["Итого"], order(erp)["Валюта"]) == (25, "RUB")


@pytest.mark.usefixtures("ordered")
def test_sums_follow_a_quantity_and_columns_that_the_sender_lacks_stay(node, erp):
    change_line(erp, "Товары", Скидка=3, Сумма=17, Склад="far")
    edit(erp, Итого=22, Валюта="USD")
    exchange(node, erp)
    change_line(node, "items", qty=3)
    edit(node, items=[*order(node)["items"], {"sku": "c", "qty": 1, "price": Decimal("0.5")}])
    exchange(node, erp)
    lines = [(row["Сумма"], row["Склад"]) for row in order(erp)["Товары"]]
    assert lines == [(27, "far"), (5, "main"), (Decimal("0.5"), "main")]
    assert (order(erp)["Итого"], order(erp)["Валюта"]) == (Decimal("32.5"), "USD")
    assert conflicts(node, erp) == 0


def test_a_default_fills_what_comes_empty_and_is_not_sent_back(node, erp):
    erp.configure(types={"Order": {"defaults": {"unit": "pc", "rate": 0.2, "stock": 5}}})
    edit(node, unit="", stock=0)
    erp.apply(*node.take_outbox())
    assert order(erp) == {"unit": "pc", "rate": Decimal("0.2"), "stock": 0}
    assert erp.take_outbox() == []


def test_a_reference_is_found_by_a_code_and_waits_until_there_is_one(node):
    rules = {
        "incoming": {"lines.item": "find('Item', code=sku)", "buyer": "ref('Buyer', buyer_id)"},
        "outgoing": {"lines.sku": "item.code"},
        "drop": ["lines.sku", "lines.item", "buyer_id"],
    }
    node.configure(types={"Order": rules, "Buyer": {"remote_name": "Client"}})
    node.save("Buyer", "7", {"name": "ours"})
    node.apply(envelope("7", {}, type="Client"), envelope("x", {"code": "A"}))
    lines = [{"sku": "A"}, {"sku": "B"}, {"sku": ""}]
    node.apply(envelope("1", {"lines": lines, "buyer_id": 7}, type="Order"))
    assert node.messages()[-1].problem.title() == "Waits for Item code = B"
    node.apply(envelope("y", {"code": "B"}))
    items = [reference("Item", "x"), reference("Item", "y"), None]
    assert order(node)["lines"] == [{"item": item} for item in items]
    assert node.records()["Buyer", order(node)["buyer"]["$id"]] == {}

    node.take_outbox()
    edit(node, lines=[{"item": items[1]}])
    assert codec.decode(node.take_outbox()[0])["data"]["lines"] == [{"sku": "B"}]


def test_a_code_that_fits_two_objects_fails_and_names_them(node):
    node.configure(types={"Order": {"incoming": {"item": "find('Item', code=sku)"}}})
    node.apply(envelope("x", {"code": "A"}), envelope("y", {"code": "A"}))
    node.apply(envelope("1", {"sku": "A"}, type="Order"))
    assert node.messages()[-1].problem.title() == "Item code = A matches several objects here: x, y"
