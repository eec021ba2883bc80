"""The set-up of docs/one-c.md, taken from that page and run in real processes."""

import re
import tomllib
from decimal import Decimal
from pathlib import Path

import psycopg
import pytest
from lxml import etree

from tests.support.hubs import HubProcess
from tests.support.nodes import RealNode
from tests.support.onec import PASSWORD
from tests.support.onec_base import EMPTY_ID
from tests.support.onec_driver import ORDERS, PARTNERS, PRODUCTS
from tests.support.postgres import postgres_url  # noqa: F401

GUIDE = (Path(__file__).parents[2] / "docs" / "one-c.md").read_text("utf-8")
LONG_NUMBER = Decimal("12345678901234567890123456.123456789012")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL)


def recorded(samples, path):
    """Texts straight from the recordings, by an XPath that ignores namespaces."""
    path = re.sub(r"/(\w+)", r"/*[local-name()='\1']", path)
    feeds = sorted((samples / "odata").glob("msg*.xml"))[1:]
    return [it.text or "" for feed in feeds for it in etree.parse(feed).xpath(path)]


def add_what_the_recordings_refer_to(onec):
    """They are in the base but not on the node, so they have to be sent along."""
    targets = {
        "Номенклатура_Key": PRODUCTS,
        "Parent_Key": PRODUCTS,
        "Контрагент_Key": PARTNERS,
        "ГоловнойКонтрагент_Key": PARTNERS,
    }
    rows = [it for set in (PRODUCTS, PARTNERS, ORDERS) for it in onec.all(set)]
    for row in rows + [line for order in onec.all(ORDERS) for line in order["Товары"]]:
        for name in targets.keys() & row.keys():
            set, id = targets[name], row[name]
            if id != EMPTY_ID and (id,) not in onec.objects[set]:
                onec.edit(set, id, Description="Не из записи", ВесЧислитель=LONG_NUMBER)
                del onec.registered[set, (id,)]


@pytest.fixture
def guide(recorded_onec, postgres_url, tmp_path):  # noqa: F811
    add_what_the_recordings_refer_to(recorded_onec)
    with (
        HubProcess(tmp_path / "hub") as hub,
        RealNode(tmp_path / "erp") as erp,
        RealNode(tmp_path / "shop") as shop,
        psycopg.connect(postgres_url, autocommit=True) as database,
    ):
        urls = (recorded_onec.url, postgres_url)
        for node, toml, url in zip((erp, shop), blocks("toml"), urls, strict=True):
            tables = tomllib.loads(toml)
            tables["system"]["url"] = url
            node.configure(**tables)
            node.join(hub)
        erp.set_secret("system", PASSWORD)
        database.execute(blocks("sql")[0])
        database.execute(shop.call("system", "sql").stdout)
        yield erp, shop, database


def test_the_recordings_reach_postgresql_and_a_shops_order_is_posted(guide, recorded_onec, samples):
    (erp, shop, database), onec = guide, recorded_onec

    def column(query):
        return sorted(str(value) for (value,) in database.execute(query))

    erp.call("system", "check")
    erp.run_until_idle()
    shop.run_until_idle()
    assert column("SELECT id FROM products") == sorted(it["Ref_Key"] for it in onec.all(PRODUCTS))
    assert str(LONG_NUMBER) in column("SELECT weight FROM products")
    assert set(recorded(samples, "//Артикул")) <= set(column("SELECT sku FROM products"))
    assert set(recorded(samples, "//ИНН")) <= set(column("SELECT inn FROM partners"))
    assert column("SELECT total FROM orders") == sorted(recorded(samples, "//СуммаДокумента"))
    for name, field in (("quantity", "Количество"), ("price", "Цена"), ("vat", "СуммаНДС")):
        texts = recorded(samples, f"//Товары/element/{field}")
        assert column(f"SELECT {name} FROM order_lines") == sorted(texts) != []

    sent = erp.counts("outbox")
    erp.call("system", "load")
    database.execute(blocks("sql")[1])
    shop.run_until_idle()
    onec.mishap(f"POST {ORDERS}$", lose="reply")
    erp.run_until_idle()
    shop.run_until_idle()

    (order,) = [it for it in onec.all(ORDERS) if it["НомерПоДаннымКлиента"] == "4"]
    assert (len(onec.all(ORDERS)), order["Posted"]) == (4, True)
    assert onec.get(PARTNERS, order["Контрагент_Key"])["ИНН"] == "7701234567"
    assert [(line["Номенклатура_Key"], str(line["Цена"])) for line in order["Товары"]] == [
        (id, "1719.50") for id in column("SELECT id FROM products")[:2]
    ]
    assert order["Number"] in column("SELECT number FROM orders")
    # The load brought nothing new, and 1C's replies are not answered.
    assert erp.counts("outbox")["done"] <= sent["done"] + 2
    assert shop.counts("outbox") == erp.counts("inbox") == {"done": 2}
