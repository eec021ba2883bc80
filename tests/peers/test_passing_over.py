"""A node passes over the types that it does not take, and keeps them in sight."""

import sqlite3
from contextlib import closing

from operator_app.operations import bulk, peers, settings, status
from tests.support.nodes import RealNode
from tests.support.peers import troubled_shop
from tests.support.stepped import SteppedNode, envelope


def passed_over(node):
    return {it.type: it.messages for it in status.read(node.node).nodes[0].passed_over}


def test_a_mistyped_table_fails_nothing_is_counted_and_loses_nothing(tmp_path):
    file = tmp_path / "shop.db"
    with closing(sqlite3.connect(file)) as database:
        database.execute("CREATE TABLE items (id INTEGER PRIMARY KEY, name TEXT)")
    system = {"kind": "sql", "url": f"sqlite:///{file}", "tables": {"Itme": {"table": "items"}}}
    types = {name: {"direction": "receive"} for name in ("Item", "Itme")}
    with SteppedNode(tmp_path / "shop", system=system, types=types) as shop:
        shop.apply(*(envelope(id, {"name": id}) for id in "abc"), envelope("p", {}, type="Partner"))
        assert status.read(shop.node).is_fine
        assert passed_over(shop) == {"Item": 3, "Partner": 1}

        bulk.retry(shop.node, peers.ready_to_apply(shop.node, "Item"))
        shop.work()
        assert passed_over(shop) == {"Item": 3, "Partner": 1}

        corrected = system | {"tables": {"Item": {"table": "items"}}}
        settings.change(shop.node, lambda tables: tables | {"system": corrected})
        shop.runtime.refresh()
        with RealNode(shop.store.home.path) as commands:
            assert "passed over: 3 of Item" in commands.call("status").stdout
            commands.call("messages", "apply", "Item")
        shop.work()
        assert passed_over(shop) == {"Partner": 1}
    with closing(sqlite3.connect(file)) as database:
        assert sorted(database.execute("SELECT name FROM items")) == [("a",), ("b",), ("c",)]


def test_what_was_passed_over_does_not_overwrite_what_came_since(tmp_path):
    with SteppedNode(tmp_path / "shop", types={"Item": {"direction": "send"}}) as shop:
        shop.apply(envelope("1", {"price": 1}), envelope("2", {"price": 1}))
        shop.configure(types={"Item": {"direction": "receive"}})
        shop.apply(envelope("1", {"price": 2}))

        bulk.retry(shop.node, peers.ready_to_apply(shop.node, "Item"))
        shop.work()

        assert sorted(it["price"] for it in shop.records().values()) == [1, 2]
        assert shop.states() == ["superseded", "done", "done"]


def test_the_sender_is_told(at_hub):
    office = at_hub("office")
    troubled_shop(office, at_hub("shop"))

    receipt = office.receipts()["9"]["shop"]
    assert (receipt.state, receipt.problem.code) == ("discarded", "type_not_taken")
