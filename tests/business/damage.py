"""Damages one system behind the exchange's back, and checks what `compare` makes of that."""

import json
from decimal import Decimal
from itertools import combinations

from tests.business.checker import MISCOMPARED, NOT_REPAIRED, Finding
from tests.business.model import (
    DEPOT,
    ERP,
    EXISTS,
    LINES,
    ORDER,
    PARTNER,
    SHOP,
    holders,
    name_of,
)
from tests.business.onec import SETS

EACH_KIND = 3  # objects that get each kind of damage
KINDS = (  # the type, and the field that comes to differ; None where the object is removed
    (PARTNER, "Description"),
    (ORDER, "Адрес"),
    (ORDER, LINES),
    (ORDER, None),
)
STATEMENTS = {
    "Description": "UPDATE partners SET name = 'Испорчено' WHERE inn = ?",
    "Адрес": "UPDATE orders SET address = 'Испорчено' WHERE tag = ?",
    LINES: """UPDATE lines SET quantity = quantity + 1
        WHERE order_id IN (SELECT id FROM orders WHERE tag = ?)""",
    None: "DELETE FROM orders WHERE tag = ?",
}


def damage_and_repair(run, place):
    """With the exchange at rest. The repair comes from 1C, or for 1C from the shop."""
    stage, findings = run.stage, run.result.findings
    before = _held(stage)
    expected = set()
    for type, field, tag in _choose(run.random, before):
        (_damage_onec if place.name == ERP else _damage_sql)(place, type, field, tag)
        run.result.counts["objects damaged unnoticed"] += 1
        for pair in combinations(sorted((ERP, SHOP, DEPOT)), 2):
            if place.name in pair:
                expected.add((type, tag, pair, field or f"missing at {place.name}"))
    found = _compare(stage)
    findings += [Finding(MISCOMPARED, it[1], f"not found: {it}") for it in expected - found]
    findings += [Finding(MISCOMPARED, it[1], f"found, but whole: {it}") for it in found - expected]

    source = SHOP if place.name == ERP else ERP
    stage.home_of[place.name].call("compare", "--repair-from", source, "--yes")
    run.come_to_rest()
    after = _held(stage)
    for key in before.keys() | after.keys():
        old, new = (_exchanged(key[1], cells.get(key, {})) for cells in (before, after))
        if old != new:
            detail = f"{key[0]}: {old.items() - new.items()} became {new.items() - old.items()}"
            findings.append(Finding(NOT_REPAIRED, key[2], detail))
    findings += [Finding(NOT_REPAIRED, it[1], f"still found: {it}") for it in _compare(stage)]


def _held(stage):
    return {(place, type, tag): cells for place, type, tag, cells in stage.objects()}


def _exchanged(type, cells):
    """What only one system holds of an object goes with it."""
    return {cell: value for cell, value in cells.items() if len(holders(type, cell)) > 1}


def _choose(chance, held):
    taken = set()
    for type, field in KINDS:
        fit = [
            tag
            for (place, of, tag), cells in sorted(held.items())
            if (place, of) == (DEPOT, type) and EXISTS in cells and tag not in taken
            if field != LINES or any(name_of(cell) == "Количество" for cell in cells)
        ]
        for tag in chance.sample(fit, min(EACH_KIND, len(fit))):
            taken.add(tag)
            yield type, field, tag


def _damage_sql(database, type, field, tag):
    database._run(database.BEGIN)
    database._run(STATEMENTS[field], tag)
    database._run("DELETE FROM exchange_changes")
    database._run("COMMIT")


def _damage_onec(erp, type, field, tag):
    with erp.base.lock:
        values = erp._find(type, tag)
        if field is None:
            del erp.base.objects[SETS[type]][values["Ref_Key"],]
        elif field == LINES:
            values[LINES] = [
                row | {"Количество": row["Количество"] + Decimal(1)} for row in values[LINES]
            ]
        else:
            values[field] = "Испорчено"


def _compare(stage):
    """(type, tag, the two nodes, what differs) for each difference that the office finds."""
    tags = {
        (place.name, type, id): tag
        for place in stage.places
        for type in (PARTNER, ORDER)
        for id, tag, _ in place.objects(type)
    }
    called, found = stage.office.call("compare", "--json", status=None), set()
    if called.stderr or called.returncode != bool(called.stdout):
        found.add(("", "", (), f"exit {called.returncode}: {called.stderr}"))
    for line in map(json.loads, called.stdout.splitlines()):
        type, ids = line["type"], line["ids"]
        tag = next(tags.get((node, type, id), id) for node, id in ids.items() if id)
        lacking = [f"missing at {node}" for node, id in ids.items() if id is None]
        found.add((type, tag, tuple(sorted(ids)), ", ".join(lacking or line["fields"])))
    return found
