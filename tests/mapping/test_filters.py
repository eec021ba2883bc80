"""Objects enter and leave `send_if` and `take_if`, with the record store and with SQL."""

import pytest

from operator_app.core.states import Queue
from tests.support.shop import open_shop, read
from tests.support.stepped import SteppedNode, exchange, reference


@pytest.fixture
def erp(tmp_path, node):
    with SteppedNode(tmp_path / "erp", node.clock) as erp:
        yield erp


@pytest.fixture(params=["records", "sqlite"])
def shop(request, node):
    if request.param == "records":
        yield node
        return
    for shop in open_shop("sqlite", request):
        shop.run("""CREATE TABLE items (id integer PRIMARY KEY, name text, shown boolean,
            parent integer REFERENCES items)""")
        node.configure(system=shop.settings({"Item": {"table": "items"}}))
        yield node


@pytest.fixture(params=["send_if", "take_if"])
def filtered(request, erp, shop):
    (erp if request.param == "send_if" else shop).configure(
        types={"Item": {request.param: "shown"}}
    )


def items(node):
    system = node.runtime.system()
    return [read(system, "Item", id) for id in system.ids("Item")]


def names(node):
    return sorted(item["name"] for item in items(node))


def put(node, other, id, name, shown, **fields):
    node.clock.advance(1)
    node.save("Item", id, {"name": name, "shown": shown, **fields})
    exchange(node, other)


def are_settled(*nodes):
    states = {state for node in nodes for queue in Queue for state in node.states(queue)}
    return states <= {"done", "superseded"}


@pytest.mark.usefixtures("filtered")
def test_an_object_comes_when_it_enters_and_goes_when_it_leaves(erp, shop):
    for name, shown in [("a", 0), ("b", 1), ("b", 0), ("c", 0), ("c", 1), ("d", 0), ("e", 1)]:
        put(erp, shop, "x", name, bool(shown))
        assert names(shop) == [name] * shown
        assert names(erp) == [name]
    assert are_settled(erp, shop)


@pytest.mark.usefixtures("filtered")
def test_a_reference_to_an_object_that_is_left_out_does_not_wait(erp, shop):
    erp.save("Item", "folder", {"name": "Kettles", "shown": False})
    put(erp, shop, "x", "Kettle", True, parent=reference("Item", "folder"))
    kept = reference("Item", "folder") | {"$unexchanged": True}
    parent = kept if shop.runtime.system().in_home else None
    assert items(shop) == [{"name": "Kettle", "shown": True, "parent": parent}]
    assert are_settled(erp, shop)


@pytest.mark.parametrize("key", ["send_if", "take_if"])
def test_a_changed_filter_takes_effect_when_objects_are_sent_again(erp, shop, key):
    put(erp, shop, "x", "Kettle", False)
    for condition, expected in ("shown", []), ("not shown", ["Kettle"]):
        (erp if key == "send_if" else shop).configure(types={"Item": {key: condition}})
        erp.send_again("Item", "x")
        exchange(erp, shop)
        assert names(shop) == expected


@pytest.mark.parametrize("key", ["send_if", "take_if"])
def test_a_filter_never_deletes_an_object_at_the_node_that_made_it(erp, node, key):
    (erp if key == "send_if" else node).configure(types={"Item": {key: "shown"}})
    put(node, erp, "x", "Order", False)
    put(erp, node, "x", "Order", True)
    put(erp, node, "x", "Order", False)
    assert names(node) == ["Order"]


def test_an_object_that_enters_is_matched_by_its_natural_key(erp, node):
    node.configure(types={"Item": {"take_if": "shown", "natural_key": ["name"]}})
    node.configure(types={"Item": {"direction": "receive"}})
    node.save("Item", "ours", {"name": "Kettle"})
    put(erp, node, "x", "Kettle", False)
    assert items(node) == [{"name": "Kettle"}]
    assert node.messages()[0].problem.code == "not_taken_by_filter"
    put(erp, node, "x", "Kettle", True)
    put(erp, node, "x", "Teapot", True)
    assert node.records() == {("Item", "ours"): {"name": "Teapot", "shown": True}}
