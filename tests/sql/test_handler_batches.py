"""Messages with handlers are written in batches, and each handler still sees those before it."""

import pytest

from operator_app.connectors.sql.session import SqlSession
from tests.support.shop import TABLES
from tests.support.stepped import SteppedNode, envelope

HANDLERS = """
from operator_app.api import inbound

@inbound("Product")
def take_product(message, context):
    context.save(message.data)

@inbound("Order")
def take_order(message, context):
    data = dict(message.data)
    if after := data.pop("after", None):
        data["Number"] = context.require("Order", after)
    context.save(data)

@inbound("Payment")
def add_up(message, context):
    context.save({"amount": context.read("Balance", "a")["amount"] + 1}, "Balance", "a")

@inbound("Count")
def count(message, context):
    try:
        context.database.execute_sql(
            "UPDATE balances SET amount = (SELECT count(*) FROM products) WHERE account = 'b'"
        )
    except Exception:
        pass
"""


@pytest.fixture
def node(shop, tmp_path):
    system = shop.settings(TABLES | {"Balance": {"table": "balances", "id": "account"}})
    with SteppedNode(tmp_path / "node", system=system) as node:
        node.use_handlers(HANDLERS)
        yield node


def products(*names):
    return [envelope(f"p{n}", {"Name": str(name)}, type="Product") for n, name in enumerate(names)]


def test_many_messages_share_few_writes(node, shop, monkeypatch):
    sizes, write = [], SqlSession.write
    monkeypatch.setattr(SqlSession, "write", lambda s, jobs: sizes.append(0) or write(s, jobs))
    node.apply(*products(*range(200)))
    assert shop.column("SELECT count(*) FROM products") == [200]
    assert len(sizes) < 50


def test_a_handler_sees_the_ids_and_the_rows_of_the_messages_before_it(node, shop):
    orders = [envelope(f"o{n}", {"after": n and f"o{n - 1}"}, type="Order") for n in range(20)]
    payments = [envelope(f"m{n}", {}, type="Payment") for n in range(20)]
    node.apply(*orders, *payments, *products(*range(20)), envelope("c", {}, type="Count"))
    assert [message.problem for message in node.messages() if message.state != "done"] == []
    assert shop.column("SELECT number FROM orders ORDER BY id") == [None, *map(str, range(1, 20))]
    assert shop.column("SELECT amount FROM balances ORDER BY account") == [20, 20]


def test_messages_that_meet_by_a_natural_key_in_one_batch_make_one_row(node, shop):
    node.configure(types={"Order": {"natural_key": ["Number"]}})
    orders = [
        envelope("o", {"Number": str(n // 2), "Currency": None}, type="Order", source=f"till{n}")
        for n in range(40)
    ]
    node.apply(*orders)
    assert shop.column("SELECT count(*) FROM orders") == [20]
    assert set(node.states()) == {"done"}


def test_a_write_that_fails_under_a_later_handler_fails_its_own_message_only(node, shop):
    node.apply(*products(*range(9), 0), envelope("c", {}, type="Count"))
    assert [state == "done" for state in node.states()] == [True] * 9 + [False, True]
    assert shop.column("SELECT amount FROM balances WHERE account = 'b'") == [9]


def test_nothing_is_written_that_refers_to_a_failed_write_or_stands_behind_it(node, shop):
    gift = {"Gift": {"$type": "Product", "$id": "p9"}}
    behind = envelope("p9", {"Name": "behind"}, type="Product")
    node.apply(*products(*range(9), 0), envelope("o", gift, type="Order"), behind)
    assert "done" not in node.states()[9:]
    assert shop.column("SELECT count(*) FROM orders") == [0]
    assert shop.column("SELECT count(*) FROM products") == [9]
