"""Comparing and repairing SQL databases and 1C."""

from contextlib import closing

import pytest

from operator_app.operations import compare
from tests.compare.firm import go_on, unnoticed
from tests.support.onec import PASSWORD
from tests.support.shop import SCHEMA, Shop, new_id, only_postgres

TEA, COFFEE = new_id(), new_id()
PARTNERS = "Catalog_Контрагенты"
PARTNER = "Catalog.Контрагенты"


@pytest.fixture
def depot(tmp_path):
    with closing(Shop(f"sqlite:///{(tmp_path / 'depot.db').as_posix()}", tmp_path / "x")) as depot:
        depot.run(SCHEMA)
        yield depot


@pytest.fixture
def home(firm, shop, depot):
    """Each side has made orders of its own, so their numbers differ and collide."""
    home = firm(shop={"system": shop.settings()}, depot={"system": depot.settings()})
    shop.run(f"INSERT INTO products VALUES ('{TEA}', 'Tea', '1.50', 'x'), ('{COFFEE}', 'C', 2, '')")
    home.work()
    for name, side in (("S", shop), ("D", depot)):
        side.run(f"""
            INSERT INTO orders (number, product_id) VALUES ('{name}1', '{TEA}'), ('{name}2', NULL);
            INSERT INTO order_lines (order_id, product_id, quantity)
            VALUES (1, '{TEA}', 1), (1, '{COFFEE}', 2), (2, '{TEA}', 3)""")
    home.work()
    return home


def test_equal_databases_are_told_by_their_fingerprints_alone(home, depot, monkeypatch):
    depot.run("UPDATE orders SET number = 'Edited' WHERE number = 'S1'")
    home.work()
    monkeypatch.delattr("operator_app.exchange.compare.copies.CopyReader.copies")
    assert home.compare() == []
    assert [result.counts for result in home.results] == [(4, 4), (2, 2)]


def test_edits_that_are_yet_to_be_pulled_are_on_their_way(home, shop):
    shop.run("UPDATE products SET price = 9; UPDATE orders SET is_deleted = true WHERE id = 1")
    assert home.compare() == []
    assert [result.on_their_way for result in home.results] == [1, 2]


@pytest.mark.parametrize("source", ["shop", "depot"])
def test_lines_references_and_marks_are_found_and_repaired_either_way(home, shop, depot, source):
    with unnoticed(shop):
        shop.run(f"""
            UPDATE order_lines SET quantity = 7 WHERE order_id = 1 AND product_id = '{COFFEE}';
            UPDATE orders SET is_deleted = true WHERE id = 2;
            UPDATE orders SET product_id = '{COFFEE}' WHERE number = 'D1';
            DELETE FROM orders WHERE number = 'D2'""")
    assert home.compare() == [
        ("Order", ("1", "3"), ["Lines"]),
        ("Order", ("3", "1"), ["Gift"]),
        ("Order", (None, "2"), []),
        ("Order", (None, "4"), []),
    ]
    query = """SELECT number, CAST(orders.product_id AS text), CAST(quantity AS integer)
        FROM orders JOIN order_lines ON order_id = orders.id WHERE NOT is_deleted ORDER BY 1, 3"""
    right = {"shop": shop, "depot": depot}[source].rows(query)
    assert home.repair(source) == ((0, 2, 2) if source == "shop" else (2, 2, 0))
    assert shop.rows(query) == depot.rows(query) == right
    assert home.compare() == []
    assert home.troubles() == []


@pytest.mark.parametrize("source", ["shop", "depot"])
def test_emptied_tables_that_refer_to_each_other_are_repaired(home, shop, depot, source):
    with unnoticed(depot):
        depot.run("DELETE FROM orders; DELETE FROM products")
    with unnoticed(shop):  # marked orders would go on referring to the products
        if source == "depot":
            shop.run("DELETE FROM order_lines; UPDATE orders SET product_id = NULL")
    assert len(home.compare()) == 6
    home.repair(source)
    assert home.compare() == []
    assert [it.counts for it in home.results] == (
        [(4, 4), (2, 2)] if source == "shop" else [(0, 0), (0, 0)]
    )
    assert home.troubles() == []


@only_postgres
def test_a_truncated_and_reloaded_table_is_repaired_from_it(firm, shop):
    home = firm(shop={"system": shop.settings()}, office={})
    shop.run(f"INSERT INTO products VALUES ('{TEA}', 'Tea', 1, ''), ('{COFFEE}', 'Coffee', 2, '')")
    home.work()
    shop.run(f"TRUNCATE products CASCADE; INSERT INTO products VALUES ('{TEA}', 'Tea', 10, '')")
    home.work()
    assert home.compare() == [("Product", (None, COFFEE), [])]
    assert home.repair("shop") == (0, 0, 1)
    assert home.records("office") == {("Product", TEA): {"Name": "Tea", "Price": 10}}


def test_a_table_that_cannot_be_read_is_never_equal_and_the_others_are_compared(home, depot):
    home.compare()
    equal_at = compare.state(home.home).equal_at
    home.clock.advance(10)
    depot.run("ALTER TABLE order_lines RENAME TO gone")
    orders, products = compare.compare(home.home, (), go_on)
    assert orders.has_failed and "order_lines" in orders.problem.title()
    assert products.is_equal
    assert compare.state(home.home).equal_at == equal_at


def test_objects_that_never_met_are_paired_by_their_natural_key(firm, shop, depot):
    shop.run(f"INSERT INTO products VALUES ('{TEA}', 'Tea', 1, ''), ('{COFFEE}', 'Coffee', 2, '')")
    depot.run("INSERT INTO products VALUES ('t', 'Tea', 1, ''), ('c', 'Coffee', 3, '')")
    keyed = {"Product": {"natural_key": ["Name"]}}
    home = firm(
        shop={"system": shop.settings()}, depot={"system": depot.settings(), "types": keyed}
    )
    assert home.compare() == [("Product", (COFFEE, "c"), ["Price"])]
    home.repair("shop")
    assert depot.rows("SELECT id, price FROM products ORDER BY id") == [("c", "2"), ("t", "1")]


@pytest.fixture
def erp(firm, onec, depot, monkeypatch):
    monkeypatch.setenv("EXCHANGE_OPERATOR_SECRET_ERP_SYSTEM", PASSWORD)
    depot.run("CREATE TABLE partners (id text PRIMARY KEY, name text, gone boolean)")
    table = {"table": "partners", "columns": {"Description": "name"}, "deleted": "gone"}
    system = depot.settings({PARTNER: table | {"skip_other_fields": True}})
    return firm(erp={"system": onec.settings(page_size=4)}, depot={"system": system})


@pytest.mark.parametrize("source", ["erp", "depot"])
def test_1c_is_compared_with_its_deletion_marks(erp, onec, depot, source):
    ids = [onec.edit(PARTNERS, Description=f"Partner {number}") for number in range(9)]
    erp.work()
    onec.edit(PARTNERS, ids[0], DeletionMark=True)
    erp.work()
    assert erp.compare() == []

    onec.edit(PARTNERS, ids[1], Description="Renamed")
    onec.edit(PARTNERS, ids[2], DeletionMark=True)
    onec.destroy(PARTNERS, ids[3])
    onec.registered.clear()
    assert erp.compare() == sorted(
        [
            (PARTNER, (ids[1], ids[1]), ["Description"]),
            (PARTNER, (None, ids[2]), []),
            (PARTNER, (None, ids[3]), []),
        ],
        key=str,
    )
    erp.repair(source)
    names = sorted(it["Description"] for it in onec.all(PARTNERS) if not it["DeletionMark"])
    assert names == depot.column("SELECT name FROM partners WHERE NOT gone ORDER BY 1")
    assert (len(names), "Renamed" in names) == ((6, True) if source == "erp" else (8, False))
    assert erp.compare() == []


def test_a_type_that_1c_has_stopped_publishing_is_not_taken_for_empty(erp, onec):
    onec.edit(PARTNERS, Description="Partner")
    erp.work()
    del onec.tables[PARTNERS]
    [result] = compare.compare(erp.home, (), go_on)
    assert result.has_failed and not result.differences


def test_an_edit_made_while_its_type_was_unpublished_is_repaired(erp, onec, depot):
    id = onec.edit(PARTNERS, Description="Old")
    erp.work()
    onec.edit(PARTNERS, id, Description="New")
    table = onec.tables.pop(PARTNERS)
    onec.edit("Catalog_Валюты", Description="Рубль")
    erp.work()
    onec.tables[PARTNERS] = table
    erp.work()
    assert erp.compare() == [(PARTNER, (id, id), ["Description"])]
    erp.repair("erp")
    assert depot.column("SELECT name FROM partners") == ["New"]
