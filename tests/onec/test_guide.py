"""The set-up of docs/one-c.md, taken from that page and run in real processes."""

import re
import shlex
from decimal import Decimal

import psycopg
import pytest
from lxml import etree

from tests.support.nodes import RealNode
from tests.support.onec import PASSWORD
from tests.support.onec_base import EMPTY_ID
from tests.support.onec_driver import ORDERS, PARTNERS, PRODUCTS
from tests.support.onec_guide import blocks, settings_file
from tests.support.postgres import postgres_url  # noqa: F401

LONG_NUMBER = Decimal("12345678901234567890123456.123456789012")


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
        RealNode(tmp_path / "home", node="") as home,
        psycopg.connect(postgres_url, autocommit=True) as database,
    ):
        database.execute(blocks("sql")[0])
        file = tmp_path / "exchange.toml"
        file.write_text(settings_file(recorded_onec.url, postgres_url), "utf-8")
        home.set_secret("erp.system", PASSWORD)
        for line in blocks("sh")[0].splitlines():
            _, *words = shlex.split(line, comments=True)
            if words[0] not in ("secret", "run") and words[-1] != "load":  # the test loads later
                home.call(*(file if word == file.name else word for word in words))
        yield home, database


def test_the_recordings_reach_postgresql_and_a_shops_order_is_posted(guide, recorded_onec, samples):
    (home, database), onec = guide, recorded_onec

    def received(node):
        return {state: n for state, n in home.store.queues.counts(node)["inbox"].items() if n}

    def column(query):
        return sorted(str(value) for (value,) in database.execute(query))

    home.run_until_idle()
    assert column("SELECT id FROM products") == sorted(it["Ref_Key"] for it in onec.all(PRODUCTS))
    assert str(LONG_NUMBER) in column("SELECT weight FROM products")
    assert set(recorded(samples, "//Артикул")) <= set(column("SELECT sku FROM products"))
    assert set(recorded(samples, "//ИНН")) <= set(column("SELECT inn FROM partners"))
    assert column("SELECT total FROM orders") == sorted(recorded(samples, "//СуммаДокумента"))
    for name, field in (("quantity", "Количество"), ("price", "Цена"), ("vat", "СуммаНДС")):
        texts = recorded(samples, f"//Товары/element/{field}")
        assert column(f"SELECT {name} FROM order_lines") == sorted(texts) != []

    sent = received("shop")
    home.call("--node", "erp", "system", "load")
    database.execute(blocks("sql")[1])
    onec.mishap(f"POST {ORDERS}$", lose="reply")
    home.run_until_idle()

    (order,) = [it for it in onec.all(ORDERS) if it["НомерПоДаннымКлиента"] == "4"]
    assert (len(onec.all(ORDERS)), order["Posted"]) == (4, True)
    assert onec.get(PARTNERS, order["Контрагент_Key"])["ИНН"] == "7701234567"
    assert [(line["Номенклатура_Key"], str(line["Цена"])) for line in order["Товары"]] == [
        (id, "1719.50") for id in column("SELECT id FROM products")[:2]
    ]
    assert order["Number"] in column("SELECT number FROM orders")
    # The load brought nothing new, and 1C's replies are not answered.
    assert received("shop")["done"] <= sent["done"] + 2
    assert received("erp") == {"done": 2}
    assert home.counts("outbox") == {}
