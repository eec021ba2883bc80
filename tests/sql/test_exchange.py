"""The exchange over a SQL database."""

import sys
from decimal import Decimal

import pytest
from msgspec.structs import replace

from operator_app.core import codec
from operator_app.exchange.inbound.worker import InboxWorker
from operator_app.exchange.outbound.pulling import PullWorker
from operator_app.exchange.workers.group import Group
from tests.support.nodes import RealNode
from tests.support.shop import new_id, ref
from tests.support.stepped import SteppedNode, envelope
from tests.support.waiting import until

ADDING = """
from operator_app.api import inbound

@inbound("Payment")
def add(message, context):
    database, data = context.database, message.data
    if data.get("careless"):
        database.begin()
    database.execute_sql(
        f"UPDATE balances SET amount = amount + {database.param} WHERE account = {database.param}",
        (data["amount"], data["account"]),
    )
    if data.get("raises"):
        raise ValueError("after the update")
    if data.get("commits"):
        database.connection().execute("COMMIT")
"""
# Dies at the worst moment: the database has committed, and the home has not.
DYING = """
import os
from operator_app.exchange.workers.group import Group

commit = Group.commit
def commit_or_die(group):
    if len(group.messages) > 4 and os.environ.get("DIE"):
        os._exit(9)
    commit(group)
Group.commit = commit_or_die
"""


@pytest.fixture
def node(tmp_path, shop):
    shop.add_triggers()
    with SteppedNode(tmp_path / "shop", system=shop.settings()) as node:
        yield node


def sent(node):
    PullWorker(node.runtime, 1).step()
    return [codec.decode(body) for body in node.take_outbox()]


def payment(amount, account="a", **more):
    return envelope(new_id(), {"amount": amount, "account": account, **more}, type="Payment")


def total(shop):
    return shop.column("SELECT sum(amount) FROM balances")[0]


def test_an_order_waits_for_its_product_and_neither_comes_back(node, shop):
    tea = new_id()
    order = {
        "Currency": ref("Currency", "rub") | {"$unexchanged": True},
        "Lines": [{"Product": ref("Product", tea), "Quantity": Decimal("0.125")}],
    }

    node.apply(envelope("o-1", order, type="Order"), envelope(tea, {"Name": "Чай"}, type="Product"))
    node.apply(envelope("o-1", order | {"Number": "7"}, type="Order"))

    assert node.states() == ["done"] * 3
    assert shop.rows(
        """SELECT number, currency, name, CAST(quantity AS text) FROM orders
        JOIN order_lines ON order_id = orders.id
        JOIN products ON products.id = order_lines.product_id"""
    ) == [("7", "rub", "Чай", "0.125")]
    assert sent(node) == []


def test_a_shops_order_goes_out_once_with_its_lines_and_what_they_name(node, shop):
    tea = new_id()
    shop.run(
        f"INSERT INTO products (id, name) VALUES ('{tea}', 'Чай'); DELETE FROM exchange_changes"
    )
    shop.run(f"""
        INSERT INTO orders (number, currency) VALUES ('7', 'rub');
        INSERT INTO order_lines (order_id, product_id, quantity) VALUES (1, '{tea}', '2.50');
    """)

    order, product = sent(node)

    assert codec.encode(order["data"]) == codec.encode(
        {
            "Number": "7",
            "Gift": None,
            "Currency": ref("Currency", "rub") | {"$unexchanged": True},
            "Lines": [{"Product": ref("Product", tea), "Quantity": Decimal("2.50")}],
        }
    )
    assert (product["subject"], sent(node)) == (tea, [])


def test_objects_whose_ids_the_database_picks_are_found_again(node, shop):
    shop.run("CREATE TABLE groups (id {counter}, n integer, parent integer REFERENCES groups)")
    node.configure(system=shop.settings({"Item": {"table": "groups"}}))

    def state(n, round):
        return envelope(
            str(n), {"n": n + round, "parent": ref("Item", str(n + 1)) if n < 60 else None}
        )

    node.apply(*(state(n, round) for n in range(60, 0, -1) for round in (0, 100)))
    node.apply(*(state(n, 200) for n in range(1, 61)))

    pairs = "SELECT g.n, p.n FROM groups g LEFT JOIN groups p ON p.id = g.parent ORDER BY 1"
    assert shop.rows(pairs) == [(n, n + 1 if n < 260 else None) for n in range(201, 261)]


def test_a_crash_between_the_two_commits_makes_no_second_row(node, shop, monkeypatch):
    node.receive(*(envelope(f"o-{n}", {"Number": str(n)}, type="Order") for n in range(3)))
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Group, "commit", lambda group: sys.exit())
        node.work()
    assert shop.column("SELECT number FROM orders") == ["0"]

    node.restart()
    node.apply(envelope("o-0", {"Number": "edited"}, type="Order"))

    assert shop.column("SELECT number FROM orders ORDER BY id") == ["edited", "1", "2"]


def test_bad_messages_fail_alone(node, shop):
    names = [None if n % 7 == 3 else str(n) for n in range(100)]

    node.apply(*(envelope(new_id(), {"Name": name}, type="Product") for name in names))

    assert node.states() == ["done" if name else "failed" for name in names]
    assert set(shop.column("SELECT name FROM products")) == set(names) - {None}


def test_a_table_that_is_not_there_holds_up_no_other_type(node, shop):
    node.configure(system=shop.settings({"Item": {"table": "missing"}}))
    node.work()

    node.apply(envelope("1", {}), envelope(new_id(), {"Name": "Чай"}, type="Product"))

    assert node.states() == ["failed", "done"]
    assert node.messages()[0].problem.title() == "The database has no table “missing”"


def test_the_shops_edit_that_has_not_been_pulled_meets_a_message_as_a_conflict(node, shop):
    id = new_id()
    node.apply(envelope(id, {"Name": "first"}, type="Product"))
    shop.run("UPDATE products SET name = 'edited in the shop'")

    node.apply(envelope(id, {"Name": "second"}, type="Product", version="2"))

    assert shop.column("SELECT name FROM products") == ["edited in the shop"]
    assert [event["data"]["Name"] for event in sent(node)] == ["edited in the shop"]
    assert [each.conflict.theirs for each in node.store.conflicts.open()] == [b'"second"']


def test_a_handler_that_fails_or_leaves_a_transaction_open_has_no_effect(node, shop):
    node.use_handlers(ADDING)

    node.apply(
        *(payment(1) for _ in range(6)),
        payment(10, careless=True),
        payment(100, raises=True),
        payment(1),
    )

    problems = [message.problem and message.problem.code for message in node.messages()]
    assert problems == [None] * 6 + ["sql_left_open", "handler_raised", None]
    assert total(shop) == 7


def test_no_handler_runs_again_because_a_neighbour_failed(node, shop):
    node.configure(retry={"attempts": 1})
    node.use_handlers("""
from operator_app.api import inbound

seen = set()

@inbound("Product")
def take(message, context):
    assert message.id not in seen
    seen.add(message.id)
    if message.data["Price"] % 5 == 4:
        context.database.execute_sql("UPDATE balances SET amount = amount + 1 WHERE account = 'a'")
    if message.data["Price"] == 11:
        context.read("Unmapped", "1")
    context.save(message.data)
""")
    names = [None if n in (8, 14) else f"Чай {n}" for n in range(20)]

    node.apply(
        *(
            envelope(new_id(), {"Name": name, "Price": n}, type="Product")
            for n, name in enumerate(names)
        )
    )

    assert [n for n, state in enumerate(node.states()) if state != "done"] == [8, 11, 14]
    assert (shop.column("SELECT count(*) FROM products"), total(shop)) == ([17], 3)


def test_a_handler_that_commits_by_itself_ends_up_failed_and_the_others_apply_once(node, shop):
    node.configure(retry={"attempts": 1})
    node.use_handlers(ADDING)
    node.receive(*(payment(1) for _ in range(8)), payment(100, commits=True), payment(1))

    for _ in range(20):
        node.work()
        node.clock.advance(60)

    assert node.states() == ["done"] * 8 + ["failed", "done"]
    assert "transaction ended" in node.messages()[8].problem.title()
    assert total(shop) == 9


@pytest.mark.parametrize("begin", ["own.begin()", "own.session_start()"])
def test_a_transaction_in_a_handlers_own_database_does_not_outlive_its_message(
    tmp_path, shop, begin
):
    with SteppedNode(tmp_path / "records") as node:
        node.use_handlers(f"""
from playhouse.db_url import connect
from operator_app.api import inbound

own = connect({shop.url.replace("sqlite:", "apsw:")!r})

@inbound("Payment")
def add(message, context):
    if message.data.get("careless"):
        {begin}
    amount = message.data["amount"]
    own.execute_sql("UPDATE balances SET amount = amount + %d WHERE account = 'a'" % amount)
    if not message.data.get("careless"):
        own.close()
""")
        node.apply(payment(10, careless=True), payment(1))

        assert node.states() == ["failed", "done"]
        assert "left a transaction open" in node.messages()[0].problem.title()
    assert total(shop) == 1


def test_a_balance_is_added_to_exactly_once_however_the_engine_dies(node, shop):
    node.use_handlers(ADDING + DYING)
    node.receive(*(payment(1, "ab"[n % 2]) for n in range(600)))
    with RealNode(node.store.home.path) as real:
        real.node.store.notes.save_settings(replace(real.node.settings, channels={}))

        real.environment["DIE"] = "1"
        real.run_until_idle(status=9)
        assert total(shop) > real.counts("inbox").get("done", 0)
        del real.environment["DIE"]

        reached = total(shop)
        real.start()
        until(lambda: total(shop) > reached + 20)
        real.kill()
        real.run_until_idle()

        assert real.counts("inbox") == {"done": 600}
    assert shop.column("SELECT amount FROM balances") == [300, 300]


def test_a_match_is_weighed_as_it_is_once_it_is_locked(node, shop, monkeypatch):
    node.configure(types={"Product": {"natural_key": ["Name"]}})
    tea = new_id()
    node.apply(envelope(tea, {"Name": "Чай"}, type="Product", version="1"))
    system = node.runtime.system()
    find_many = system.find_many

    def find_while_another_thread_applies(type, keys):
        node.receive(envelope(tea, {"Name": "Чай"}, type="Product", version="9"))
        InboxWorker(node.runtime, "inbox 2").step()
        return find_many(type, keys)

    monkeypatch.setattr(system, "find_many", find_while_another_thread_applies)
    node.apply(
        envelope("o", {"Lines": [{"Product": ref("Product", tea), "Quantity": 1}]}, type="Order"),
        envelope("p", {"Name": "Чай"}, type="Product", source="other", version="5"),
    )

    assert node.states() == ["done"] * 4
    assert node.store.objects.find([("Product", tea)])["Product", tea].version == "9"
