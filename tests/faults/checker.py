"""Compares what was written with what was sent, and that with what was applied."""

from collections import Counter, defaultdict
from itertools import pairwise

from operator_app.core import codec

FINDINGS = ("lost", "applied twice", "out of order", "locks left", "damaged databases")


def check(nodes):
    findings = Counter(dict.fromkeys(FINDINGS, 0))
    effects = {node.name: _records(node, "Effect") for node in nodes}
    for sender in nodes:
        events = _records(sender, "Event.")
        sent = sender.store.database.rows(
            "SELECT subject FROM message WHERE queue = 'outbox' ORDER BY id"
        )
        order = dict.fromkeys([*(id for (id,) in sent), *events])
        for receiver in effects.keys() - {sender.name}:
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
