"""Lists the pairs of nodes that a home compares."""

from itertools import combinations
from typing import NamedTuple

from operator_app.store import Store
from operator_app.store.comparisons import Comparisons

FORGOTTEN_AFTER = 30 * 86400.0  # seconds without a word from a node of another home


class NodePair(NamedTuple):
    names: tuple[str, str]
    local_node: str  # the first of them
    sibling: str | None = None  # the second, if it is in this home too
    channel: str | None = None  # or else the way to it
    answers: bool = True


def pairs_of(store: Store) -> list[NodePair]:
    settings, now = store.notes.settings().home, store.clock.now()
    name_of = settings.name_of
    pairs = [
        NodePair((name_of(first), name_of(second)), first, sibling=second)
        for first, second in combinations(settings.local_nodes, 2)
    ]
    own = set(map(name_of, settings.local_nodes))
    for local_node in settings.local_nodes:
        channels = settings.of_node(local_node).channels
        pairs += [
            NodePair((name_of(local_node), peer.name), local_node, None, peer.channel, peer.answers)
            for peer in store.of_node(local_node).peers.all()
            if peer.channel in channels and peer.name not in own
            if now - peer.last_contact < FORGOTTEN_AFTER
        ]
    return pairs


def lasting_differences(store: Store) -> int:
    """How many objects differed although nothing was on its way, and have no repair queued."""
    differing = [result for result in Comparisons(store).results() if result.differences]
    names = {pair.names for pair in pairs_of(store)} if differing else set()
    return sum(each.differences - each.repaired for each in differing if each.nodes in names)
