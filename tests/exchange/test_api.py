import pytest

from operator_app.api import Exchange, Trouble
from operator_app.core import codec
from operator_app.operations import status

READING = """
from operator_app.api import outbound

outbound("Item")(lambda change, context: {"id": change.id})
"""


@pytest.fixture
def exchange(shop):
    shop.use_handlers(READING)
    with Exchange(shop.store.home.path) as exchange:
        yield exchange


def test_single_and_bulk_changes_fold_in_their_order(shop, exchange):
    for number in range(600):
        exchange.register("Item", number % 300)
    exchange.register("Item", "1", deleted=True)
    exchange.register("Item", "2", deleted=True)
    exchange.register_many([("Item", "2"), ("Item", "3", True)])
    exchange.register("Item", "last")
    assert status.read(shop.node).changes == 301
    events = [codec.decode(body) for body in shop.take_outbox()]
    assert [event["subject"] for event in events] == [*map(str, range(300)), "last"]
    assert [event["subject"] for event in events if event.get("deleted")] == ["1", "3"]


def test_a_change_is_sent_although_its_program_never_closed_the_home(shop, exchange):
    exchange.register("Item", "1")
    assert len(shop.take_outbox()) == 1


def test_one_bad_record_keeps_the_whole_call_out(exchange):
    with pytest.raises(ValueError, match="an id"):
        exchange.save_many([("Item", "1", {}), ("Item", "", {})])
    with pytest.raises(Trouble, match="larger than"):
        exchange.save_many([("Item", "1", {}), ("Item", "2", {"text": "x" * 2**25})])
    assert exchange.read("Item", "1") is None
