"""Files recorded from real senders."""

from decimal import Decimal
from xml.etree import ElementTree

import pytest

from operator_app.connectors.commerceml import queue

# products, of them active, offers, remarks
COUNTS = {
    "carono-ut11": (2, 2, 5, 0),
    "dobromyslov-ut11": (36, 35, 44, 8),
    "bigperson-unf": (2, 2, 2, 0),
    "django-cml": (282, 282, 0, 0),
    "brandymint-utf16": (144, 144, 0, 0),
    "gillbeits-203": (6, 6, 6, 0),
    "gillbeits-209": (0, 0, 978, 3 * 978),
    "stee1cat-31": (0, 0, 0, 0),
    "wagood-31": (1, 1, 2, 0),
}


def prices_and_stock(folder):
    """Read with another parser, and as plainly as these files allow."""
    prices, stock = {}, {}
    for path in folder.glob("*.xml"):
        for offer in ElementTree.parse(path).iterfind(".//{*}Предложение"):
            id = offer.findtext("{*}Ид")
            for price in offer.iterfind("{*}Цены/{*}Цена"):
                amount = Decimal(price.findtext("{*}ЦенаЗаЕдиницу"))
                prices[id, price.findtext("{*}ИдТипаЦены")] = amount
            amounts = [place.get("КоличествоНаСкладе") for place in offer.iterfind("{*}Склад")]
            if amounts := amounts or [each.text for each in offer.iterfind(".//{*}Количество")]:
                stock[id] = sum(map(Decimal, amounts))
    return prices, stock


@pytest.mark.parametrize("name", COUNTS)
def test_a_sample_gives_its_counts_prices_and_stock(shop, samples, name):
    folder = samples / "commerceml" / name
    id = queue.add(shop.store, [folder]).id
    shop.work()

    export, offers = shop.export(id), shop.sql("SELECT id FROM offers")
    assert export.state == "done"
    assert (len(shop.products()), len(shop.active()), len(offers), export.remarks) == COUNTS[name]
    prices, stock = prices_and_stock(folder)
    stored = shop.sql("SELECT offer_id, price_type_id, amount FROM prices")
    assert {(offer, type): Decimal(amount) for offer, type, amount in stored} == prices
    totals = shop.sql("SELECT offer_id, sum(CAST(quantity AS NUMERIC)) FROM stock GROUP BY 1")
    assert dict(totals) == stock


def test_the_views_spell_out_properties_and_characteristics(shop, samples):
    queue.add(shop.store, [samples / "commerceml" / "carono-ut11"])
    shop.work()
    assert ("Обувной комбинат",) in shop.sql("SELECT value FROM product_properties")
    assert ("Размер", "40") in shop.sql("SELECT name, value FROM offer_characteristics")
    assert {position for (position,) in shop.sql("SELECT position FROM product_pictures")} >= {1, 2}
    assert len(shop.sql("SELECT id FROM groups")) == 22
    assert len(shop.sql("SELECT id FROM warehouses")) == 5
