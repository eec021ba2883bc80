"""Comparing and repairing within one home, between record stores."""

import pytest

from operator_app.core.problems import Trouble
from operator_app.operations import compare
from tests.compare.firm import go_on

RECEIVES = {"types": {"Item": {"direction": "receive"}}}


def stocked(firm, count=5, **nodes):
    home = firm(**{"a": {}, "b": {}} | nodes)
    for number in range(count):
        home.save("a", "Item", str(number), {"name": f"Item {number}", "price": number + 1})
    home.work()
    return home


def test_equal_sides_are_counted_and_dated(firm):
    home = stocked(firm)
    assert compare.state(home.home).equal_at is None
    assert home.compare() == []
    assert [result.counts for result in home.results] == [(5, 5)]
    assert compare.state(home.home).equal_at == home.clock.now()


@pytest.mark.parametrize("b", [{}, RECEIVES], ids=["both ways", "one way"])
def test_damage_on_either_side_is_found_and_repaired_from_the_named_one(firm, b):
    home = stocked(firm, 2000, b=b)
    home.damage("b", "Item", "1", None)
    home.damage("b", "Item", "2", {"name": "Item 2", "price": 99})
    home.damage("a", "Item", "3", None)
    home.damage("a", "Item", "4", {"name": "Renamed", "price": 5})
    home.damage("a", "Item", "new", {"name": "New"})
    right = home.records("a")

    assert home.compare() == [
        ("Item", ("1", None), []),
        ("Item", ("2", "2"), ["price"]),
        ("Item", ("4", "4"), ["name"]),
        ("Item", ("new", None), []),
        ("Item", (None, "3"), []),
    ]
    assert home.troubles() == ["sides_differ"]
    assert compare.state(home.home).equal_at is None

    assert home.repair("a") == (2, 2, 1)
    assert home.records("a") == home.records("b") == right
    assert home.troubles() == []
    assert home.compare() == []


def test_a_repair_outranks_an_owner_and_a_clock_that_is_ahead(firm):
    home = stocked(firm, b={"types": {"Item": {"owns": ["price"]}}})
    home.clock.advance(500)
    home.save("b", "Item", "1", {"name": "Later", "price": 7})
    home.work()
    home.clock.wall -= 500
    home.damage("a", "Item", "1", right := {"name": "Right", "price": 8})
    assert home.compare() == [("Item", ("1", "1"), ["name", "price"])]
    home.repair("a")
    assert home.records("a")["Item", "1"] == home.records("b")["Item", "1"] == right
    assert home.troubles() == []


def test_a_repair_spares_what_was_edited_since_and_later_edits_go_on(firm):
    home = stocked(firm)
    home.damage("b", "Item", "1", {"name": "Item 1", "price": 99})
    home.compare()
    compare.repair(home.home, "a", go_on)
    home.work("a")
    home.save("b", "Item", "1", {"name": "Edited at b", "price": 99})
    home.save("a", "Item", "1", {"name": "Item 1", "price": 3})
    home.work()
    assert home.records("a")["Item", "1"] == {"name": "Edited at b", "price": 3}
    assert home.records("a") == home.records("b")


def test_an_old_list_of_differences_deletes_nothing_that_is_back(firm):
    home = stocked(firm)
    right = home.records("a")
    home.damage("a", "Item", "1", None)
    home.compare()
    home.damage("a", "Item", "1", right["Item", "1"])
    home.repair("a")
    assert home.records("b") == right


def test_what_the_source_never_had_is_left_alone_and_only_chosen_rows_are_repaired(firm):
    home = stocked(firm)
    home.damage("b", "Item", "own", {"name": "Own"})
    home.damage("b", "Item", "1", None)
    home.damage("b", "Item", "2", None)
    home.compare()
    assert compare.count_repair(home.home, "a").never_had == 1
    rows = [it.key for it in compare.differences(home.home) if it.difference.ids[0] != "2"]
    assert home.repair("a", rows) == (1, 0, 0)
    assert home.compare() == [("Item", ("2", None), []), ("Item", (None, "own"), [])]


def test_a_node_that_only_receives_keeps_its_own_objects_and_fields_and_repairs_nothing(firm):
    rules = {"direction": "receive", "constants": {"name": "Fixed"}}
    home = stocked(firm, b={"types": {"Item": rules}})
    home.save("b", "Item", "own", {"name": "Own"})
    home.save("b", "Item", "1", {"name": "Fixed", "price": 2, "shelf": 4})
    home.work()
    assert home.compare() == []
    home.damage("b", "Item", "2", None)
    assert len(home.compare()) == compare.count_repair(home.home, "b").not_sent == 1


def test_renamed_types_and_fields_are_compared_and_dropped_ones_are_not(firm):
    rules = {"remote_name": "Item", "rename": {"Цена": "price"}, "drop": ["name"]}
    home = stocked(firm, b={"types": {"Товар": rules}})
    assert home.compare() == []
    home.damage("b", "Товар", "1", {"Цена": 50, "name": "Local"})
    assert home.compare("Item") == [("Item", ("1", "1"), ["price"])]
    home.repair("b")
    assert home.records("a")["Item", "1"] == {"name": "Item 1", "price": 50}


def test_what_is_on_its_way_is_left_out_but_a_failed_message_is_not(firm):
    home = stocked(firm)
    home.save("a", "Item", "1", {"price": 10})
    home.save("b", "Item", "2", None)
    home.work("b")
    home.save("a", "Item", "new", {"price": 11})
    assert home.compare() == []
    assert home.results[0].on_their_way == 3

    home.work()
    home.save("a", "Item", "7", {"price": 1})
    home.work("a")
    home.store.database.run("UPDATE message SET state = 'failed' WHERE state = 'pending'")
    assert home.compare() == [("Item", ("7", None), [])]


def test_three_nodes_are_repaired_from_one(firm):
    home = stocked(firm, c={})
    home.save("c", "Item", "of c", {"price": 1})
    home.work()
    assert home.compare() == []
    home.damage("b", "Item", "1", {"name": "Wrong", "price": 2})
    home.damage("c", "Item", "1", {"name": "Item 1", "price": 0})
    assert len(home.compare()) == 3
    assert home.repair("a") == (0, 2, 0)
    assert home.records("a") == home.records("b") == home.records("c")
    assert home.records("b")["Item", "1"] == {"name": "Item 1", "price": 2}


SENDING = """
from operator_app.api import outbound

@outbound("Item", whole_state=True)
def send(change, context):
    item = context.read(change)
    return {"price": item["price"] * 100} if item["price"] < 4 else None
"""
TAKING = """
from operator_app.api import inbound

@inbound("Item", whole_state={whole})
def take(message, context):
    if message.data["price"] < 4:
        context.save({{"kopecks": message.data["price"] * 100}})
"""


def test_what_an_outbound_handler_makes_is_compared(firm):
    home = firm(a={}, b=RECEIVES)
    home.use_handlers("a", SENDING)
    for price in range(1, 6):
        home.save("a", "Item", str(price), {"price": price})
    home.work()
    assert home.compare() == []
    home.damage("b", "Item", "2", {"price": 2})
    assert home.compare() == [("Item", ("2", "2"), ["price"])]
    home.repair("a")
    assert home.records("b")["Item", "2"] == {"price": 200}


@pytest.mark.parametrize("whole", [True, False])
def test_behind_an_inbound_handler_only_losses_are_found_and_events_are_left_out(firm, whole):
    home = firm(a={}, b=RECEIVES)
    home.use_handlers("b", TAKING.format(whole=whole))
    for price in range(1, 6):
        home.save("a", "Item", str(price), {"price": price})
    home.work()
    home.damage("b", "Item", "2", None)
    assert home.compare() == [("Item", ("2", None), [])] * whole
    [result] = home.results
    assert not result.is_equal
    if whole:
        home.repair("a")
        assert home.records("b")["Item", "2"] == {"kopecks": 200}
    else:
        assert result.problem.code == "type_has_handler"


def test_a_cancelled_comparison_leaves_the_last_result(firm):
    home = stocked(firm)
    home.damage("b", "Item", "1", None)
    home.compare()
    with pytest.raises(Trouble, match="cancelled"):
        compare.compare(home.home, (), lambda *_: False)
    assert len(list(compare.differences(home.home))) == 1
    home.compare()
    assert home.store.database.value("SELECT count(*) FROM difference") == 1


def test_a_type_that_nobody_exchanges_is_not_called_equal(firm):
    with pytest.raises(Trouble, match="No two nodes exchange the type Itme"):
        stocked(firm).compare("Itme")
