"""Records whose keys a web server refuses in an address."""

import pytest

from operator_app.connectors.onec import causes
from operator_app.core import codec
from tests.support.onec_driver import PARTNER, new_id, ref
from tests.support.onec_metadata import TRADE, metadata_of

PRICE, PRICES = "InformationRegister.Цены", "InformationRegister_Цены"
PRODUCT = ref("Catalog.Номенклатура", new_id())


def write(driver, kind, price):
    record = {"Period": "2026-01-02", "Номенклатура": PRODUCT, "Вид": kind, "Цена": price}
    return driver.write(PRICE, new_id(), record)


def prices(onec):
    return {row["Вид"]: row["Цена"] for row in onec.all(PRICES)}


@pytest.mark.parametrize("kind", ["Опт/розница", "a//b", "я" * 300, "я" * 900])
def test_a_record_is_created_read_and_written_again_whatever_its_key(onec, driver, kind):
    write(driver, kind + "!", 1)
    (written,) = write(driver, kind, 5).written
    assert write(driver, kind, 5).written == [written]
    assert driver.system.read([(PRICE, written.id)]) == {(PRICE, written.id): written.content}
    assert driver.system.existing([(PRICE, written.id + "?")]) == set()
    assert prices(onec) == {kind + "!": 1, kind: 5}


def test_a_record_with_a_slash_in_its_key_is_changed(onec, driver):
    for price in (5, 6):
        assert write(driver, "Опт/розница", price).problem is None
    assert prices(onec) == {"Опт/розница": 6}


@pytest.mark.parametrize("kind", ["a/b", "a/../b", "я" * 300])
def test_a_change_that_no_address_can_carry_fails_alone_with_the_way_out(onec, driver, kind):
    onec.takes_bare_slash = kind != "a/b"
    write(driver, kind, 5)
    assert write(driver, kind, 6).code == causes.ONEC_KEY_REFUSED.code
    assert prices(onec) == {kind: 5}


def test_a_long_key_is_changed_where_the_server_takes_it(onec, driver):
    onec.longest_segment = 8190
    for price in (5, 6):
        write(driver, "я" * 300, price)
    assert prices(onec) == {"я" * 300: 6}


def test_a_key_of_25_fields_of_several_types(onec, connect):
    names = [f"ИзмерениеРегистра{number}" for number in range(21)]
    key = " ".join([*names, "Объект Объект_Type Значение Значение_Type"])
    onec.configure(metadata_of(TRADE | {PRICES: (key, f"{key} Цена:Double")}))
    driver, partner = connect(onec), ref(PARTNER, new_id())
    record = dict.fromkeys(names, "значение") | {"Объект": partner, "Значение": "текст"}
    for other in ({"Значение": "другой"}, {names[-1]: "другое значение"}):
        driver.write(PRICE, new_id(), record | other)
    (written,) = driver.write(PRICE, new_id(), record | {"Цена": 5}).written
    assert codec.decode(driver.system.read([(PRICE, written.id)])[PRICE, written.id])["Цена"] == 5
