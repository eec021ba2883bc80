"""Finds the trouble that a node's messages have met at the nodes of other homes."""

from collections.abc import Iterator

from operator_app.core.alerts import Alert
from operator_app.core.causes.peers import FAILED_THERE, SYSTEM_DOWN_THERE, WAITING_THERE
from operator_app.store import Store
from operator_app.store.peers import Peer

LONGEST_WAIT = 3600.0


def current_peers(store: Store) -> list[Peer]:
    """Without those of a channel that has been removed, and the nodes of this home."""
    settings = store.notes.settings()
    own = set(map(settings.name_of, settings.siblings))
    return [
        it for it in store.peers.all() if it.channel in settings.channels and it.name not in own
    ]


def alerts_of_peers(store: Store) -> Iterator[Alert]:
    for peer in current_peers(store):
        if (summary := peer.summary) is None:
            continue
        if count := summary.failed - summary.noted:
            yield Alert(
                f"peer/failed/{peer.name}", FAILED_THERE.problem(node=peer.name, count=count)
            )
        waiting, key = summary.pending + summary.postponed, f"peer/waiting/{peer.name}"
        if waiting and (since := summary.system_down_since):
            yield Alert(key, SYSTEM_DOWN_THERE.problem(node=peer.name, count=waiting), since=since)
        # A node reports each change, so its summary is known to hold until its last contact.
        elif (since := summary.waiting_since) and peer.last_contact - since > LONGEST_WAIT:
            yield Alert(key, WAITING_THERE.problem(node=peer.name, count=waiting), since=since)
