"""A shop's tables with serial ids, codes and their own words exchange orders with 1C."""

import pytest

from operator_app.core.states import Queue
from operator_app.exchange.outbound.pulling import PullWorker
from tests.support.onec_driver import ORDER, ORDERS, PRODUCT, PRODUCTS
from tests.support.onec_node import OneCNode
from tests.support.shop import only_sqlite, shop  # noqa: F401
from tests.support.stepped import SteppedNode, exchange

IN_1C = {
    "incoming": {
        "Товары.Номенклатура": f"find('{PRODUCT}', Description=sku)",
        "СуммаДокумента": "sum(Товары.Количество * Товары.Цена)",
        "НомерПоДаннымКлиента": "'web-' + object_id()",
    },
    "outgoing": {"Товары.sku": "Номенклатура.Description"},
    "defaults": {"Товары.Содержание": "с сайта"},
    "drop": ["Товары.sku"],
}
IN_SHOP = {
    "rename": {"state": "Комментарий", "items": "Товары", "items.qty": "Количество"},
    "values": {"state": {"new": "Новый", "paid": ["Оплачен", "Закрыт"]}},
    "outgoing": {"items.Цена": "cents / 100"},
    "incoming": {"items.cents": "round(Цена * 100)"},
    "drop": ["items.cents"],
}


@pytest.fixture
def settle(onec, shop, tmp_path):  # noqa: F811
    shop.run("""CREATE TABLE carts (id integer PRIMARY KEY, state text);
        CREATE TABLE items (id integer PRIMARY KEY, cart integer REFERENCES carts, sku text,
            qty integer, cents integer)""")
    lines = {"items": {"table": "items", "parent": "cart"}}
    tables = {ORDER: {"table": "carts", "skip_other_fields": True, "lines": lines}}
    shop.add_triggers(tables)
    types = {ORDER: IN_1C, PRODUCT: {"direction": "none"}}
    with (
        OneCNode(tmp_path / "erp", system=onec.settings(types=[ORDER]), types=types) as erp,
        SteppedNode(tmp_path / "site", erp.clock, system=shop.settings(tables)) as site,
    ):
        site.configure(types={ORDER: IN_SHOP})
        erp.runtime.system().check()

        def settle():
            """Returns how many messages the site has sent in all."""
            erp.clock.advance(60)
            for _ in range(2):
                for node in (erp, site):
                    PullWorker(node.runtime, 1).step()
                exchange(erp, site)
            for node in (erp, site):
                messages = [each for queue in Queue for each in node.messages(queue)]
                assert [it.problem for it in messages if it.state != "done"] == []
                assert node.store.database.rows("SELECT * FROM conflict") == []
            return len(site.messages(Queue.OUTBOX))

        settle()
        yield settle


@only_sqlite
def test_an_order_goes_both_ways_and_keeps_right_sums(onec, shop, settle):  # noqa: F811
    tea = onec.edit(PRODUCTS, Description="tea")
    jam = onec.edit(PRODUCTS, Description="jam")
    shop.run("INSERT INTO carts VALUES (1, 'new'); INSERT INTO items VALUES (1, 1, 'tea', 2, 1050)")
    assert settle() == 1
    [order] = onec.all(ORDERS)
    [line] = order["Товары"]
    assert (order["СуммаДокумента"], order["НомерПоДаннымКлиента"]) == (21, "web-1")
    assert (line["Номенклатура_Key"], line["Содержание"]) == (tea, "с сайта")

    gift = {"LineNumber": 2, "Номенклатура_Key": jam, "Количество": 1, "Цена": 3}
    edited = {"Товары": [line | {"Содержание": "в пакет"}, gift], "СуммаДокумента": 24}
    onec.edit(ORDERS, order["Ref_Key"], Комментарий="Закрыт", **edited)
    assert settle() == 1
    assert shop.rows("SELECT sku, qty, cents FROM items") == [("tea", 2, 1050), ("jam", 1, 300)]
    assert shop.column("SELECT state FROM carts") == ["paid"]

    shop.run("UPDATE items SET qty = 4 WHERE sku = 'tea'")
    assert settle() == 2
    [order] = onec.all(ORDERS)
    assert (order["СуммаДокумента"], order["Комментарий"]) == (45, "Закрыт")
    assert order["Товары"][0]["Содержание"] == "в пакет"
