"""A storefront that is gone, behind, or of another version."""

import shutil
from contextlib import closing
from pathlib import Path

import apsw
import pytest

from operator_app.connectors.commerceml import queue
from operator_app.connectors.commerceml.exports import Action
from operator_app.connectors.commerceml.storefront import Storefront
from operator_app.core.problems import Trouble
from operator_app.exchange import alerts
from tests.support.commerceml import catalog_file, offer, offers_file, products
from tests.support.commerceml_shop import ids


def lose_storefront(shop):
    if shop.settings.storefront.url.startswith("sqlite"):
        (shop.home.path / "storefront.db").unlink()
    else:
        shop.ask(Storefront.run, "DROP SCHEMA public CASCADE; CREATE SCHEMA public")


def troubles(shop):
    shop.processor.tend_storefront()
    shop.work()
    return [alert.problem.code for alert in alerts.find(shop.store, running=True)]


def purge_all(shop):
    queue.purge(shop.store, shop.clock.now() + 1)


def test_a_lost_storefront_is_refilled_from_the_exports_that_are_kept(shop):
    shop.apply(catalog=catalog_file(products([1, 2]), full=True))
    shop.apply(offers=offers_file([offer("p1", 5)], date=""))
    before = shop.dump()
    lose_storefront(shop)
    assert (troubles(shop), shop.dump()) == ([], before)
    assert shop.states() == ["done", "done"]


def test_a_storefront_that_was_put_back_gets_the_exports_since(local_shop, tmp_path):
    shop, file = local_shop, local_shop.home.path / "storefront.db"
    shop.apply(catalog=catalog_file(products([1])))
    purge_all(shop)
    shutil.copy(file, tmp_path / "older.db")
    shop.apply(catalog=catalog_file(products([2])))
    shutil.copy(tmp_path / "older.db", file)
    shop.apply(catalog=catalog_file(products([3])))
    assert (troubles(shop), shop.active()) == ([], ids([1, 2, 3]))


@pytest.mark.parametrize("way_out", ["snapshot", "drop"])
def test_a_storefront_that_cannot_be_refilled_is_trouble_until_a_full_export(shop, way_out):
    shop.apply(catalog=catalog_file(products([1])))
    purge_all(shop)
    lose_storefront(shop)
    shop.apply(catalog=catalog_file(products([2])))
    assert troubles(shop) == ["exports_stuck"]
    warning = shop.exports()[-1]
    assert warning.problem.code == "storefront_behind"
    if way_out == "drop":
        shop.act(warning.id, Action.DROP)
    else:
        shop.apply(catalog=catalog_file(products([1, 2]), full=True, hour=11))
    assert troubles(shop) == []


def test_a_storefront_of_a_newer_version_is_left_alone(shop):
    shop.apply(catalog=catalog_file(products([1])))
    shop.ask(Storefront.run, "UPDATE sync_state SET version = version + 1")
    with pytest.raises(Trouble, match="newer version"):
        shop.apply(catalog=catalog_file(products([2])))
    assert shop.states() == ["done", "pending"]


def test_a_storefront_of_version_1_opens_whole_and_takes_further_exports(local_shop):
    shop = local_shop
    with closing(apsw.Connection(str(shop.home.path / "storefront.db"))) as connection:
        connection.execute(Path(__file__).with_name("storefront_version_1.sql").read_text("utf-8"))
    shop.write({"2c/2cea274d0bedc39ec4ab6ba9e59ec889.jpg": b"picture"}, shop.home.path / "pictures")
    before = shop.dump()
    assert shop.offers()["p1"].prices == {"retail": "100", "trade": "80"}
    shop.apply(offers=offers_file([offer("p1", 1, 1)], hour=9))
    assert (troubles(shop), shop.dump()) == ([], before)
    shop.apply(offers=offers_file([offer("p1", 110, warehouses={"w2": 1})], full=True, hour=11))
    stored = shop.offers()["p1"]
    assert (stored.prices, stored.stock) == ({"retail": "110"}, {"w1": "0", "w2": "1"})
