"""Empty and repeated figures, units, and rows that the site adds itself."""

import pytest

from operator_app.connectors.commerceml.storefront import Storefront
from tests.support.commerceml import (
    RETAIL,
    catalog_file,
    classifier,
    document,
    offer,
    offers_file,
    product,
    products,
    tag,
)


@pytest.fixture
def stocked(shop):
    first = offer("p1", {RETAIL: 100, "trade": 80}, warehouses={"w1": 3, "w2": 4})
    shop.apply(catalog=catalog_file(products([1])), offers=offers_file([first]))
    return shop


def update(shop, *offers, hour=11, **options):
    return shop.apply(offers=offers_file(offers, hour=hour, **options))


def price(type, amount):
    return tag("Цена", tag("ИдТипаЦены", type) + tag("ЦенаЗаЕдиницу", amount))


@pytest.mark.parametrize("full", [False, True])
def test_an_empty_price_is_withdrawn_until_a_later_export_names_one(stocked, full):
    export = update(stocked, offer("p1", {RETAIL: " ", "trade": 81, "new": ""}), hour=13, full=full)
    assert (export.remarks, stocked.offers()["p1"].prices) == (0, {"trade": "81"})
    update(stocked, offer("p1", {RETAIL: 90, "new": 90}), hour=12)
    assert stocked.offers()["p1"].prices == {"trade": "81"}
    update(stocked, offer("p1", {RETAIL: 110}), hour=14)
    assert stocked.offers()["p1"].prices == {RETAIL: "110", "trade": "81"}


def test_an_empty_list_of_prices_withdraws_them_all(stocked):
    update(stocked, offer("p1", {}, name=None))
    assert (stocked.offers()["p1"].prices, stocked.offers()["p1"].quantity) == ({}, "7")


@pytest.mark.parametrize(
    ("stock", "left"),
    [
        ("<Количество/>", "0"),
        ("<Остатки/>", "0"),
        ("<Склады> </Склады>", "0"),
        ("<Остатки><Остаток><Количество/></Остаток></Остатки>", "0"),
        ('<Склад ИдСклада="w1" КоличествоНаСкладе=" "/>', "4"),
        ("<Остатки><Остаток><Склад><Ид>w2</Ид><Количество/></Склад></Остаток></Остатки>", "3"),
    ],
)
def test_an_empty_quantity_is_zero(stocked, stock, left):
    export = update(stocked, offer("p1", name=None, extra=stock))
    stored = stocked.offers()["p1"]
    assert (export.remarks, stored.quantity, len(stored.prices)) == (0, left, 2)


def test_two_figures_for_one_price_type_or_warehouse_are_a_remark(stocked):
    prices = tag("Цены", price(RETAIL, 1) + price(RETAIL, 2) + price("trade", 3) * 2)
    stock = '<Склад ИдСклада="w1" КоличествоНаСкладе="9"/>'
    export = update(stocked, offer("p1", warehouses={"w1": 8}, extra=prices + stock))
    assert [code for *_, code in stocked.remarks(export)] == ["second_price", "second_quantity"]
    stored = stocked.offers()["p1"]
    assert (stored.prices, stored.stock["w1"]) == ({RETAIL: "2", "trade": "3"}, "9")


def test_a_snapshot_leaves_alone_a_price_type_and_a_warehouse_that_1c_never_sent(stocked):
    update(stocked, *(offer(f"p1#{n}", 1, 1) for n in range(10)))
    for id in ("p1", "p1#0"):
        stocked.ask(Storefront.run, "INSERT INTO prices VALUES (?, 'promo', 5, 'RUB', TRUE, 0)", id)
        stocked.ask(Storefront.run, "INSERT INTO stock VALUES (?, 'showroom', 2, 0)", id)
    listed = ["p1", *(f"p1#{n}" for n in range(1, 10))]
    for figure in ({"price": 7}, {"quantity": 1}):
        update(stocked, *(offer(id, name=None, **figure) for id in listed), hour=12, full=True)
    offers = stocked.offers()
    assert (offers["p1"].prices, offers["p1"].quantity) == ({"promo": "5", RETAIL: "7"}, "3")
    assert (offers["p1#0"].prices, offers["p1#0"].quantity) == ({"promo": "5"}, "2")


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_unit_is_named_by_the_classifier_whenever_that_comes(shop, order):
    unit = tag("Ид", "guid") + tag("НаименованиеКраткое", "шт") + tag("Код", "796 ")
    units = classifier(extra=tag("ЕдиницыИзмерения", tag("ЕдиницаИзмерения", unit)))
    given = [
        *(tag("БазоваяЕдиница", u) for u in ("796 ", "guid", "кг")),
        '<БазоваяЕдиница Код="796"/>',
    ]
    goods = [product(f"p{n}", extra=each) for n, each in enumerate(given)]
    for index in order:
        shop.apply(catalog=[document(units), catalog_file(goods)][index])
    assert [each.unit for each in shop.products().values()] == ["шт", "шт", "кг", "шт"]
