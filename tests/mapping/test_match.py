"""Day one: two bases hold the same partners under different ids."""

import pytest

from operator_app.core import codec
from operator_app.core.problems import Trouble
from operator_app.exchange.manual import matching
from operator_app.operations import types
from tests.support.nodes import RealNode
from tests.support.shop import new_id, ref
from tests.support.stepped import envelope


@pytest.fixture
def node(node):
    node.configure(types={"Item": {"natural_key": ["inn"]}})
    node.store.moves.pause_type("Item")
    return node


def have(node, **inns):
    for id, inn in inns.items():
        node.save("Item", id, {"inn": inn, "name": f"our {id}"})
    node.take_outbox()


def come(node, source="erp", **inns):
    node.apply(
        *(
            envelope(id, {"inn": inn, "name": f"their {id}"}, source=source)
            for id, inn in inns.items()
        )
    )


def findings(node):
    return {
        match.id: (match.finding, *(each.id for each in match.candidates))
        for match in types.find_matches(node.node, "Item")
    }


def link(node):
    types.link(node.node, "Item", types.sure_links(types.find_matches(node.node, "Item")))


def resume(node):
    node.store.moves.pause_type("Item", False)
    node.work()


def names(node):
    return {id: data["name"] for (type, id), data in node.records().items() if type == "Item"}


def test_match_tells_matched_ambiguous_and_new_apart_and_changes_nothing(node, monkeypatch):
    monkeypatch.setattr(matching, "PAGE", 2)
    have(node, a="1", b="2", c="2", d="")
    come(node, w="1", x="2", y="3", z="")
    heard = []

    first, *_ = types.find_matches(node.node, "Item", lambda *step: not heard.append(step))

    assert (first.name, first.key, first.candidates[0].name) == ("their w", {"inn": "1"}, "our a")
    assert heard == [(2, 4), (4, 4)]
    assert findings(node) == {
        "w": ("matched", "a"),
        "x": ("ambiguous", "b", "c"),
        "y": ("new",),
        "z": ("new",),
    }
    assert node.states() == ["pending"] * 4


def test_linked_objects_are_not_overwritten_but_later_changes_reach_them(node):
    have(node, a="1")
    come(node, w="1", y="3")
    come(node, w="1")

    link(node)
    resume(node)
    assert names(node) == {"a": "our a", "y": "their y"}

    node.apply(envelope("w", {"inn": "9", "name": "edited"}))
    assert names(node) == {"a": "edited", "y": "their y"}


def test_a_document_that_waited_for_a_partner_goes_on_once_it_is_linked(node):
    have(node, a="1")
    node.apply(envelope("o", {"partner": ref("Item", "w")}, type="Order"))
    come(node, w="1")

    link(node)
    node.work()

    assert node.records()["Order", "o"] == {"partner": ref("Item", "a")}


def test_objects_of_one_sender_that_would_become_one_are_ambiguous(node):
    have(node, a="1", b="2", c="3")
    come(node, earlier="2")
    link(node)

    come(node, w="1", x="1", later="2", y="4", z="4", v="3")
    come(node, source="crm", u="3")

    assert findings(node) == {
        **dict.fromkeys("wx", ("ambiguous", "a")),
        **dict.fromkeys("yz", ("ambiguous",)),
        **dict.fromkeys("uv", ("matched", "c")),
        "later": ("ambiguous", "b"),
    }


def test_the_operator_can_choose_among_several(node):
    have(node, b="2", c="2")
    come(node, x="2")

    types.link(node.node, "Item", [(types.find_matches(node.node, "Item")[0], "c")])
    come(node, x="2")

    assert findings(node) == {"x": ("linked", "c")}


def test_linking_needs_the_type_paused(node):
    have(node, a="1")
    come(node, w="1")
    node.store.moves.pause_type("Item", False)

    with pytest.raises(Trouble, match="Item is not paused"):
        link(node)


def test_a_message_that_is_an_event_and_no_state_is_kept(node):
    node.use_handlers("""
from operator_app.api import inbound

@inbound("Item")
def count(message, context):
    context.save(context.read() | {"name": "counted"})
""")
    have(node, a="1")
    come(node, w="1")

    link(node)
    resume(node)

    assert names(node) == {"a": "counted"}


def test_rows_of_a_sql_database_are_matched_by_key_or_by_equal_uuid(node, shop):
    same, other = new_id(), new_id()
    shop.run(f"INSERT INTO products VALUES ('{same}', 'Чай', 1, ''), ('{other}', 'Кофе', 1, '')")
    product = shop.settings()["tables"]["Product"]
    node.configure(
        system=shop.settings({"Item": product}), types={"Item": {"natural_key": ["Name"]}}
    )
    named = {same: "Tea", "x": "Кофе", "y": "Какао"}
    node.apply(*(envelope(id, {"Name": name, "Price": 2}) for id, name in named.items()))
    assert findings(node) == {same: ("matched", same), "x": ("matched", other), "y": ("new",)}

    link(node)
    resume(node)

    prices = dict(shop.rows("SELECT name, CAST(price AS integer) FROM products"))
    assert prices == {"Чай": 1, "Кофе": 1, "Какао": 2}


def test_the_command_shows_and_links(node):
    have(node, a="1")
    come(node, w="1", y="3")
    with RealNode(node.store.home.path) as real:
        shown = real.call("types", "match", "Item")
        first = " ".join(shown.stdout.splitlines()[1].split())
        assert first == "matched erp w their w a our a (in conflict: name)"
        assert shown.stderr == "1 would be matched, 1 would be created\n"

        linked = real.call("types", "match", "Item", "--link", "--json")

    assert [codec.decode(line)["id"] for line in linked.stdout.splitlines()] == ["w", "y"]
    assert node.states() == ["discarded", "pending"]
