"""Compares what was written with what was sent, and that with what was applied."""

from collections import Counter, defaultdict
from itertools import pairwise

from operator_app.core import codec
from tests.faults.stage import PEERS

FINDINGS = ("lost", "applied twice", "out of order", "locks left", "damaged databases")


def check(nodes):
    findings = Counter(dict.fromkeys(FINDINGS, 0))
    effects = {node.settings.node: _records(node, "Effect") for node in nodes}
    for sender in nodes:
        events = _records(sender, "Event.")
        # What goes to a node of the same home is sent by entering that node's inbox.
        sent = sender.store.database.rows(
            """SELECT subject FROM message
            WHERE (queue = 'outbox' AND local_node = ?) OR (queue = 'inbox' AND sender = ?)
            ORDER BY id""",
            (sender.local_node, sender.settings.node),
        )
        order = dict.fromkeys([*(id for (id,) in sent), *events])
        for receiver in PEERS[sender.settings.node]:
            places_by_key = defaultdict(list)
            for id in order:
                if events[id]["to"] in (None, receiver):
                    places = effects[receiver].get(id, {"places": []})["places"]
                    findings["lost"] += not places
                    findings["applied twice"] += len(places) > 1
                    places_by_key[events[id]["key"]] += places[:1]
            for places in places_by_key.values():
                findings["out of order"] += sum(first > then for first, then in pairwise(places))
        findings["locks left"] += len(sender.store.locks.all())
        findings["damaged databases"] += sender.store.database.value("PRAGMA quick_check") != "ok"
    return findings


def _records(node, prefix):
    records = node.store.records.all()
    return {id: codec.decode(json) for type, id, json in records if type.startswith(prefix)}
