"""Several nodes in one home."""

import pytest

from operator_app.api import Exchange
from operator_app.core import codec
from operator_app.core.problems import Trouble
from tests.support.nodes import RealNode

ADDRESSING = """
from operator_app.api import outbound

@outbound("Item")
def address(change, context):
    item = context.read(change)
    context.recipient = item["to"]
    return item
"""


@pytest.fixture
def home(tmp_path):
    nodes = {"shop": {}, "books": {"types": {"Note": {"direction": "none"}}}}
    with RealNode(tmp_path / "office", nodes=nodes) as home:
        yield home


def save(home, node, *records):
    with Exchange(home.path, node) as exchange:
        exchange.save_many(records)


def records(home, local_node):
    stored = home.store.of_node(local_node).records.all()
    return {(type, id): codec.decode(json) for type, id, json in stored}


def test_nodes_of_one_home_exchange_directly_and_get_only_what_they_take(home):
    save(home, "office", ("Item", "1", {"price": 5}), ("Note", "1", {"text": "a"}))
    save(home, "shop", ("Order", "7", {"item": {"$type": "Item", "$id": "x"}}), ("Item", "x", {}))
    home.run_until_idle()

    assert records(home, "") == records(home, "shop")
    assert len(records(home, "shop")) == 4
    assert records(home, "books").keys() == records(home, "shop").keys() - {("Note", "1")}
    assert home.counts("outbox") == {}
    assert home.counts("inbox") == {"done": 7}


def test_broken_handlers_of_one_node_hold_up_no_other(home):
    home.configure(nodes={"books": {"handlers": {"files": ["books.py"]}}})
    save(home, "office", ("Item", "1", {"price": 5}))
    home.run_until_idle(status=None)
    assert records(home, "shop") and not records(home, "books")

    (home.path / "books.py").write_text("")
    home.run_until_idle()
    assert records(home, "books") == records(home, "shop")


def test_a_program_has_to_name_one_of_several_nodes(home):
    with pytest.raises(Trouble, match="several nodes: office, shop, books"):
        Exchange(home.path)


def test_a_message_addressed_to_a_node_of_the_home_does_not_leave_it(home):
    home.use_handlers(ADDRESSING)
    home.configure(channels={"main": {"kind": "hub", "url": "http://127.0.0.1:9"}})
    home.call("--node", "office", "channels", "pause", "main")
    save(home, "office", ("Item", "1", {"to": "shop"}), ("Item", "2", {"to": "partner"}))
    home.run_until_idle()
    assert (list(records(home, "shop")), records(home, "books")) == ([("Item", "1")], {})
    assert home.counts("outbox") == {"pending": 1}
