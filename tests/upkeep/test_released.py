"""An upgraded node exchanges with one that still runs the last release."""

import pytest

from tests.support.hubs import HubProcess
from tests.support.nodes import RealNode
from tests.support.released import CommandHome, released_program  # noqa: F401

pytestmark = pytest.mark.timeout(200)
TEA = {"name": "Чай", "price": 5, "stock": 1}


@pytest.fixture
def pair(released_program, tmp_path):  # noqa: F811
    """Both began on the release and share an item. Then "new" was upgraded."""
    with (
        HubProcess(tmp_path / "hub") as hub,
        CommandHome(tmp_path / "old", released_program) as old,
        CommandHome(tmp_path / "new", released_program) as before,
    ):
        old.join(hub.url, "old", hub.add_client("old"))
        before.join(hub.url, "new", secret := hub.add_client("new"))
        old.save(("Item", "tea", TEA))
        old.run_until_idle()
        before.run_until_idle()
        with RealNode(before.path) as new:
            new.set_secret("main", secret)
            yield old, new, hub


def settle(first, second, hub):
    for _ in range(4):
        first.run_until_idle()
        second.run_until_idle()
        if not hub.waiting():
            return
    pytest.fail("the two keep answering each other")


def test_objects_references_and_deletions_go_both_ways(pair):
    old, new, hub = pair
    order = {"item": {"$type": "Item", "$id": "tea"}}
    new.save(("Order", "1", order), ("Item", "tea", TEA | {"price": 6}), ("Item", "cup", {}))
    old.save(("Order", "2", order), ("Item", "pot", {}))
    settle(new, old, hub)
    assert old.records() == new.records() and len(new.records()) == 5
    assert old.records()["Item", "tea"] == TEA | {"price": 6}

    old.save(("Item", "cup", None))
    new.save(("Item", "pot", None))
    settle(old, new, hub)
    assert old.records() == new.records() and len(new.records()) == 3


@pytest.mark.parametrize("later", ["old", "new"])
def test_edits_of_different_fields_at_once_end_equal(pair, later):
    old, new, hub = pair
    edits = {old: {"price": 7}, new: {"stock": 9}}
    order = (new, old) if later == "old" else (old, new)
    for node in order:
        node.save(("Item", "tea", TEA | edits[node]))
    settle(*order, hub)
    ended = old.records()["Item", "tea"]
    assert ended == new.records()["Item", "tea"]
    assert edits[order[1]].items() <= ended.items()
