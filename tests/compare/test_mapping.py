"""A comparison respects mappings and filters."""

import pytest

STATES = {"state": {"open": ["new", "paid"], "closed": "shipped"}}


def stocked(firm, a=None, b=None):
    home = firm(a={"types": {"Item": a or {}}}, b={"types": {"Item": b or {}}})
    for number, state in enumerate(("new", "paid", "shipped", "new"), 1):
        lines = [{"qty": number, "price": 10}]
        home.save("a", "Item", str(number), {"price": number, "state": state, "lines": lines})
    home.work()
    assert home.troubles() == []
    return home


def damage(home, node, id, **fields):
    home.damage(node, "Item", id, home.records(node)["Item", id] | fields)


def test_what_a_receiver_works_out_is_compared_with_what_it_should_be(firm, monkeypatch):
    rules = {
        "direction": "receive",
        "values": STATES,
        "rename": {"lines.count": "qty"},
        "incoming": {
            "price": "price * 100",
            "lines.sum": "count * price",
            "total": "sum(lines.sum)",
        },
        "take_if": "price < 4",
    }
    home = stocked(firm, b=rules)
    right = home.records("b")
    with monkeypatch.context() as patch:
        patch.delattr("operator_app.exchange.compare.copies.CopyReader.copies")
        assert home.compare() == []
    assert home.results[0].counts == (3, 3)

    damage(home, "b", "1", total=5)
    damage(home, "b", "2", price=2, state="no such state")
    damage(home, "a", "4", state="paid")
    home.damage("b", "Item", "3", None)
    assert home.compare() == [
        ("Item", ("1", "1"), ["total"]),
        ("Item", ("2", "2"), ["price", "state"]),
        ("Item", ("3", None), []),
    ]
    home.repair("a")
    assert home.records("b") == right


@pytest.mark.parametrize("outgoing", [{}, {"price": "price / 100"}], ids=["one way", "inverse"])
def test_a_node_that_works_values_out_and_sends_too_shows_only_damage(firm, outgoing):
    home = stocked(
        firm, b={"values": STATES, "incoming": {"price": "price * 100"}, "outgoing": outgoing}
    )
    right = home.records("a"), home.records("b")
    assert home.compare() == []
    damage(home, "b", "1", price=500)
    assert home.compare() == [("Item", ("1", "1"), ["price"])]
    home.repair("a")
    assert (home.records("a"), home.records("b")) == right
    assert home.compare() == []


def test_a_senders_filter_and_computed_fields_are_respected(firm):
    rules = {"direction": "send", "send_if": "state != 'shipped'", "outgoing": {"net": "price - 1"}}
    home = stocked(firm, a=rules)
    assert home.compare() == []
    damage(home, "b", "2", net=9)
    damage(home, "a", "1", state="shipped")
    damage(home, "a", "3", state="new")
    assert home.compare() == [
        ("Item", ("2", "2"), ["net"]),
        ("Item", ("3", None), []),
        ("Item", (None, "1"), []),
    ]
    assert home.repair("a") == (1, 1, 1)
    assert {id: it["net"] for (_, id), it in home.records("b").items()} == {"2": 1, "3": 2, "4": 3}
