"""What `status` and `doctor` say of the storefront, the watched folder and the upload."""

import shutil

import pytest

from operator_app.connectors.commerceml.cycles import TEND_EVERY, FolderWatch, Processing
from operator_app.connectors.commerceml.storefront import Storefront
from operator_app.exchange import alerts
from operator_app.operations import doctor
from tests.support.commerceml import catalog_file, products
from tests.support.stepped import SteppedNode
from tests.support.wire import closed_port


@pytest.fixture
def node(local_shop):
    with SteppedNode(local_shop.home.path) as node:
        yield node


def troubles(node):
    return [alert.problem.code for alert in alerts.find(node.store, running=True)]


def findings(shop):
    found = doctor.examine(shop.home.path)
    return {each.name: each.outcome.code for each in found if each.part == "component"}


@pytest.mark.parametrize(
    "tables",
    [
        {"storefront": {"url": "sqlite:///absent/shop.db"}},
        {"storefront": {"url": "sqlite:///a%00b.db"}},
        {"storefront": {"pictures": "a\0b"}},
        {"exports": {"folder": "a\0b"}},
    ],
)
def test_a_place_that_does_not_exist_is_trouble_before_any_export(node, tables):
    node.configure(**tables)
    cycles = [Processing(node.runtime), FolderWatch(node.runtime)]
    for _ in range(10):
        for cycle in cycles:
            cycle.step()
        node.clock.advance(600)
    assert troubles(node) and all(cycle.settled for cycle in cycles)


def test_lost_pictures_are_trouble_until_they_come_again(local_shop, node):
    pictures, cycle = {"import_files/a.jpg": b"picture"}, Processing(node.runtime)
    local_shop.apply(pictures)
    cycle.step()
    shutil.rmtree(local_shop.home.path / "pictures")
    node.clock.advance(TEND_EVERY)
    cycle.step()
    assert troubles(node) == [findings(local_shop)["storefront"]] == ["storefront_pictures_gone"]
    local_shop.add(pictures)
    while not cycle.step():
        pass
    assert troubles(node) == []


def test_doctor_checks_the_upload_and_the_folder(local_shop, monkeypatch):
    local_shop.configure(exports={"upload": {"enabled": True, "port": closed_port()}})
    assert findings(local_shop)["upload"] in ("no_secret", "no_keyring")
    monkeypatch.setenv("EXCHANGE_OPERATOR_SECRET_UPLOAD", "password")
    assert findings(local_shop) == {
        "storefront": "storefront_answers",
        "watched folder": "export_folder_ready",
        "upload": "upload_ready",
    }
    local_shop.configure(exports={"folder": "gone", "upload": {"certificate": "a\0b.pem"}})
    found = findings(local_shop)
    assert (found["watched folder"], found["upload"]) == (
        "export_folder_away",
        "bad_server_certificate",
    )


def test_doctor_finds_a_storefront_that_is_taken_or_emptied(shop):
    shop.ask(Storefront.run, "CREATE TABLE products (title TEXT)")
    assert findings(shop)["storefront"] == "not_our_storefront"
    shop.ask(Storefront.run, "DROP TABLE products")
    assert findings(shop)["storefront"] == "storefront_answers"
    shop.apply(catalog=catalog_file(products([1])))
    shop.configure(storefront={"url": "sqlite:///another.db"})
    assert findings(shop)["storefront"] == "storefront_older"
