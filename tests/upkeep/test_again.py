"""“Send again” and “Apply again since”, after one side went back in time."""

from contextlib import ExitStack

import pytest

from operator_app.core import codec
from operator_app.exchange.outbound.pulling import PullWorker
from operator_app.exchange.upkeep.purge import PurgeWorker
from operator_app.operations import backup, recovery
from tests.support.onec_driver import PARTNER, PARTNERS
from tests.support.onec_node import OneCNode
from tests.support.shop import new_id
from tests.support.stepped import HandClock, SteppedNode, envelope, reference
from tests.support.upkeep import DAY, refusal, run_chore

TABLES = ("order_lines", "orders", "products", "balances", "exchange_applied")
COUNTING = """
from operator_app.api import inbound

@inbound("Payment")
def pay(message, context):
    context.database.execute_sql("UPDATE balances SET amount = amount + 1 WHERE account = 'a'")
"""


@pytest.fixture
def make_node(tmp_path):
    clock = HandClock()
    with ExitStack() as stack:
        yield lambda name, **tables: stack.enter_context(
            SteppedNode(tmp_path / name, clock, **tables)
        )


@pytest.fixture
def node(make_node, shop):
    node = make_node("web", system=shop.settings())
    node.apply(product(new_id(), "first", 1))
    return node


def product(id, name, version):
    return envelope(id, {"Name": name}, type="Product", version=str(version))


def order(id, gift):
    return envelope(id, {"Number": id, "Gift": reference("Product", gift)}, type="Order")


def snapshot(shop, node):
    """Gives the time of the shop's backup, and a function that restores it."""
    for table in TABLES:
        shop.run(f"CREATE TABLE saved_{table} AS SELECT * FROM {table}")
    node.clock.advance(60)

    def restore():
        node.clock.advance(60)
        for table in TABLES:
            shop.run(f"DELETE FROM {table}")
        for table in TABLES[2:]:
            shop.run(f"INSERT INTO {table} SELECT * FROM saved_{table}")
        if shop.kind == "postgres":
            shop.run("ALTER TABLE orders ALTER id RESTART")

    return node.clock.now(), restore


def test_a_restored_database_gets_back_all_that_came_since(shop, node):
    old, new, gone = new_id(), new_id(), new_id()
    node.apply(product(old, "old", 1))
    since, restore = snapshot(shop, node)
    node.apply(product(old, "renamed", 2), product(old, "renamed twice", 3), product(gone, "x", 1))
    node.apply(order("17", gift=new), product(new, "new", 1))
    node.apply(envelope(gone, type="Product", deleted=True, version="2"))
    state = "SELECT name, number FROM products LEFT JOIN orders ON product_id = products.id"
    before = sorted(shop.rows(state))
    restore()

    assert recovery.count_applied(node.node, since) == 6
    recovery.apply_again(node.node, since)
    node.work()
    assert sorted(shop.rows(state)) == before
    assert set(node.states()) <= {"done", "superseded"}
    assert node.take_outbox() == []

    node.apply(order("18", gift=new), order("17", gift=old))
    assert sorted(shop.column("SELECT number FROM orders")) == ["17", "18"]


def test_a_time_chosen_too_early_applies_nothing_twice(shop, node):
    node.use_handlers(COUNTING)
    node.apply(envelope("1", {}, type="Payment"))
    _, restore = snapshot(shop, node)
    node.apply(envelope("2", {}, type="Payment"), envelope("3", {}, type="Payment"))
    restore()
    recovery.apply_again(node.node, 0)
    node.work()
    assert shop.column("SELECT amount FROM balances WHERE account = 'a'") == [3]


def test_a_restored_1c_base_gets_its_objects_back_under_their_ids(onec, tmp_path):
    kept, lost = new_id(), new_id()
    with OneCNode(tmp_path / "base", system=onec.settings(types=[PARTNER])) as node:
        for id in (kept, lost):
            node.apply(envelope(id, {"Description": "Вега"}, type=PARTNER, version="5"))
        node.exchange()
        onec.edit(PARTNERS, kept, Description="Как было")
        onec.destroy(PARTNERS, lost)
        onec.registered.clear()
        recovery.apply_again(node.node, 0)
        assert node.exchange() == {}
        contents = node.runtime.system().read([(PARTNER, kept), (PARTNER, lost)])
    assert [codec.decode(each)["Description"] for each in contents.values()] == ["Вега"] * 2


def test_an_edit_made_since_the_restore_is_not_overwritten_by_older_messages(shop, node):
    shop.add_triggers()
    node.clock.advance(60)
    shop.run("UPDATE products SET name = 'ours'")
    PullWorker(node.runtime, 1).step()
    assert len(node.take_outbox()) == 1
    shop.run("DELETE FROM exchange_applied")
    recovery.apply_again(node.node, 0)
    node.work()
    assert shop.column("SELECT name FROM products") == ["ours"]


def test_the_record_store_has_nothing_to_apply_again(stepped):
    assert refusal(recovery.apply_again, stepped.node, 0).code == "records_not_apart"


def test_the_operator_hears_of_messages_that_are_no_longer_kept(stepped):
    chore, start = PurgeWorker(stepped.runtime), stepped.clock.now()
    run_chore(chore)
    stepped.apply(envelope("1", {}))
    assert recovery.gaps_since(stepped.node, start - 1) is None
    stepped.clock.advance(31 * DAY)
    run_chore(chore)
    assert recovery.gaps_since(stepped.node, start - 1).code == "partly_purged"
    assert recovery.gaps_since(stepped.node, start + 1) is None


@pytest.mark.parametrize("whole", [True, False])
def test_a_restored_node_catches_up_when_the_other_sends_again(make_node, tmp_path, whole):
    erp, web = make_node("erp"), make_node("web")
    for id in ("same", "edited", "deleted"):
        erp.save("Item", id, {"n": 1})
    web.apply(*erp.take_outbox())
    backup.make(web.node, tmp_path / "saved.db")
    erp.clock.advance(60)
    since = erp.clock.now()
    for id, data in (("edited", {"n": 2}), ("deleted", None), ("new", {"n": 3})):
        erp.save("Item", id, data)
    web.apply(*erp.take_outbox())

    backup.restore(web.store.home.path, tmp_path / "saved.db")
    web.restart()
    assert web.records() != erp.records()
    queued = recovery.send_again(erp.node, None if whole else since)
    web.apply(*erp.take_outbox())
    assert web.records() == erp.records()
    assert queued.params["count"] == ("4" if whole else "3")


def test_a_restored_home_sends_the_changes_that_it_had_taken_and_lost(shop, node, tmp_path):
    shop.add_triggers()
    backup.make(node.node, tmp_path / "saved.db")
    shop.run("INSERT INTO orders (number) VALUES ('lost')")
    PullWorker(node.runtime, 1).step()
    backup.restore(node.store.home.path, tmp_path / "saved.db")
    node.restart()
    sent = [codec.decode(body)["data"] for body in node.take_outbox()]
    assert "lost" in [data.get("Number") for data in sent]
