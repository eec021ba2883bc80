"""Balances and slices of registers, as types of their own and as fields of a product."""

import random
from datetime import UTC, datetime
from decimal import Decimal

import pytest

from operator_app.connectors.onec import causes, full_load
from operator_app.core import codec
from operator_app.core.problems import Trouble
from tests.support.onec_driver import PRODUCT, PRODUCTS, new_id, ref, trouble
from tests.support.onec_trade import (
    METADATA,
    OTHER_WAREHOUSE,
    RETAIL,
    WAREHOUSE,
    WHOLESALE,
    move,
    set_prices,
)

BALANCE = {"register": "AccumulationRegister.ТоварыНаСкладах", "dimensions": ["Номенклатура"]}
SLICE = {"register": "InformationRegister.ЦеныНоменклатуры25", "dimensions": ["Номенклатура"]}
STOCK = BALANCE | {"attach": {"stock": "ВНаличии"}}
PRICE = SLICE | {"attach": {"price": "Цена"}, "only": {"ВидЦены": [RETAIL]}}


@pytest.fixture
def goods(onec):
    onec.configure(METADATA)
    return [onec.edit(PRODUCTS, Description=name) for name in "abc"]


@pytest.fixture
def follow(connect, onec, goods):
    def follow(settings=(), **registers):
        onec.registered.clear()
        return connect(
            onec, types=[PRODUCT], registers=registers, time_zone="UTC", **dict(settings)
        )

    return follow


def field(driver, name):
    return {id: data and data[name] for id, data in driver.pull().items()}


def let_pass(driver, seconds):
    later = driver.clock.now() + seconds
    driver.clock.now = lambda: later


def test_a_product_has_its_stock_and_price_however_it_is_read(onec, goods, follow):
    a, b, c = goods
    move(onec, {a: Decimal("2.5"), b: 1})
    move(onec, {a: 4}, warehouse=OTHER_WAREHOUSE)
    set_prices(onec, {a: 10})
    driver = follow(stock=STOCK, price=PRICE)
    assert driver.pull() == {}  # nobody has asked for a load

    driver.put(full_load.asking_for([PRODUCT]))
    loaded = {(it.type, it.id): it.content for it in driver.changes()}
    assert driver.system.read(loaded) == loaded
    found = {id: codec.decode(content) for (_, id), content in loaded.items()}
    assert {id: (it["stock"], it["price"]) for id, it in found.items()} == {
        a: (Decimal("6.5"), 10),
        b: (1, None),
        c: (0, None),
    }


def test_an_old_document_that_loses_a_line_gives_its_goods_back(onec, goods, follow):
    a, b, _ = goods
    move(onec, {a: 5, b: 5})
    sale = move(onec, {a: -2})
    driver = follow(stock=STOCK)
    driver.pull()
    move(onec, {b: -5}, sale)
    assert field(driver, "stock") == {a: 5, b: 0}
    move(onec, {}, sale)  # unposted
    assert field(driver, "stock") == {b: 5}


@pytest.mark.parametrize("size", [10, 1000])
def test_a_changed_sale_costs_five_calls_whatever_the_catalogues_size(onec, goods, follow, size):
    a, b, _ = goods
    move(onec, dict.fromkeys([a, b, *(onec.edit(PRODUCTS) for _ in range(size))], 9))
    sale = move(onec, {a: -1})
    driver = follow(stock=STOCK, price=PRICE, settings={"page_size": 4})
    driver.pull()
    move(onec, {b: -1}, sale)
    onec.calls.clear()
    assert field(driver, "stock") == {a: 9, b: 8}
    assert len(onec.calls) == 5, onec.calls


def test_random_postings_leave_the_receiver_with_1cs_stock(onec, goods, follow):
    dice, documents = random.Random(1), {}

    def post():
        document = dice.choice([None, *documents])
        lines = {id: dice.randint(-3, 3) or 1 for id in dice.sample(goods, dice.randint(0, 2))}
        documents[move(onec, lines, document)] = lines

    for _ in range(20):
        post()
    driver, received = follow(stock=STOCK, settings={"page_size": 2}), {}
    driver.put(full_load.asking_for([PRODUCT]))
    onec.mishap("ТоварыНаСкладах$", times=5, after=post)  # while the old records are gone through
    for _ in range(40):
        received |= field(driver, "stock") | field(driver, "stock")
        assert received == {id: sum(it.get(id, 0) for it in documents.values()) for id in goods}
        for _ in range(dice.randint(1, 3)):
            post()


def test_a_sale_is_not_lost_with_a_crash_after_its_receipt(onec, goods, follow):
    follow(stock=STOCK).pull()
    driver = follow(stock=STOCK)
    move(onec, {goods[0]: 3})
    onec.refuse("Balance", "Нет свободных сеансов", status=406)
    with pytest.raises(Trouble):
        driver.pull()
    assert onec.registered == {}
    assert any(batch.changes for batch in follow(stock=STOCK).batches())  # never committed
    assert field(follow(stock=STOCK), "stock") == {goods[0]: 3}


def test_rows_by_several_dimensions_are_a_type_whose_vanished_balance_is_0(onec, goods, follow):
    a = goods[0]
    move(onec, {a: 2})
    move(onec, {a: 3}, warehouse=OTHER_WAREHOUSE)
    driver = follow(Stock=BALANCE | {"dimensions": ["Номенклатура", "Склад"]})
    driver.put(full_load.asking_for(["Stock"]))
    assert field(driver, "ВНаличии") == {f"{a}/{WAREHOUSE}": 2, f"{a}/{OTHER_WAREHOUSE}": 3}
    move(onec, {a: -2})
    place = {"Номенклатура": ref(PRODUCT, a), "Склад": ref("Unpublished.Склад", WAREHOUSE)}
    assert driver.pull() == {f"{a}/{WAREHOUSE}": place | {"ВНаличии": 0, "КОтгрузке": 0}}
    assert [len(page) for page in driver.system.scan("Stock")] == [2]


def test_only_the_chosen_warehouses_are_summed(onec, goods, follow):
    driver = follow(stock=STOCK | {"only": {"Склад": [WAREHOUSE, OTHER_WAREHOUSE.upper()]}})
    driver.pull()
    for warehouse, quantity in ((WAREHOUSE, 1), (OTHER_WAREHOUSE, 2), (new_id(), 40)):
        move(onec, {goods[0]: quantity}, warehouse=warehouse)
    assert field(driver, "stock") == {goods[0]: 3}


@pytest.mark.parametrize("is_old", [False, True])
def test_a_price_dated_tomorrow_goes_tomorrow(onec, goods, follow, is_old):
    a = goods[0]
    set_prices(onec, {a: 10})
    driver = follow(price=PRICE | {"interval": 604800})
    if not is_old:
        driver.pull()
    tomorrow = datetime.fromtimestamp(driver.clock.now() + 86400, UTC).isoformat()[:19]
    set_prices(onec, {a: 12}, since=tomorrow)
    if is_old:
        onec.registered.clear()
    assert driver.pull() == {}
    let_pass(driver, 86000)
    assert driver.pull() == {}
    let_pass(driver, 500)
    assert field(driver, "price") == {a: 12}


def test_a_price_is_of_the_first_kind_that_has_one_and_never_a_variants(onec, goods, follow):
    a, b, c = goods
    driver = follow(price=PRICE | {"only": {"ВидЦены": [RETAIL, WHOLESALE]}})
    driver.pull()
    set_prices(onec, {a: 7, b: 8}, kind=WHOLESALE, since="2021-01-01T00:00:00")
    set_prices(onec, {c: 1}, kind=new_id())
    set_prices(onec, {c: 2}, ХарактеристикаЦО_Key=new_id())
    retail = set_prices(onec, {a: 10})
    assert field(driver, "price") == {a: 10, b: 8}
    set_prices(onec, {a: 10}, retail, Active=False)
    assert field(driver, "price") == {a: 7}


def test_an_independent_registers_deleted_record_uncovers_the_one_before(onec, connect):
    product = onec.edit(PRODUCTS)
    slice = SLICE | {"register": "InformationRegister.Цены", "dimensions": ["Номенклатура", "Вид"]}
    driver = connect(onec, types=[PRODUCT], registers={"Price": slice})
    driver.pull()
    record = {"Номенклатура_Key": product, "Вид": "а/б"}
    keys = [
        onec.edit("InformationRegister_Цены", Period=f"202{n}-01-01T00:00:00", Цена=n, **record)
        for n in (1, 2)
    ]
    for left in (2, 1, None):
        assert field(driver, "Цена") == {f"{product}/а%2Fб": left}
        if keys:
            onec.destroy("InformationRegister_Цены", keys.pop())


def test_without_a_plan_a_register_is_read_on_its_schedule(onec, goods, follow):
    a, b, _ = goods
    move(onec, {a: 1, b: 1})
    driver = follow(stock=STOCK | {"interval": 60}, settings={"exchange_plan": ""})
    driver.pull()
    move(onec, {a: -1})
    assert driver.pull() == {}
    let_pass(driver, 61)
    assert field(driver, "stock") == {a: 0}
    assert onec.count("ТоварыНаСкладах$") == 0  # the movements are never read


def test_a_scan_sees_1c_and_not_the_homes_copy(onec, goods, follow):
    driver = follow(stock=STOCK)
    driver.pull()
    move(onec, {goods[0]: 4})
    onec.registered.clear()  # the register is not in the plan
    (page,) = driver.system.scan(PRODUCT)
    assert page[goods[0]]["stock"] == 4
    assert field(driver, "stock") == {goods[0]: 4}


def test_a_register_that_is_added_later_reaches_all_loaded_products(onec, goods, follow):
    driver = follow()
    driver.put(full_load.asking_for([PRODUCT]))
    driver.pull()
    move(onec, {goods[0]: 4})
    assert field(follow(stock=STOCK), "stock") == dict(zip(goods, (4, 0, 0), strict=True))


def test_a_write_cannot_change_the_stock(onec, goods, follow):
    move(onec, {goods[0]: 4})
    driver = follow(stock=STOCK)
    driver.pull()
    (written,) = driver.update(PRODUCT, goods[0], {"Description": "new", "stock": 99}).written
    assert codec.decode(written.content).items() >= {"Description": "new", "stock": 4}.items()


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"register": "AccumulationRegister.Нет"}, causes.ONEC_NOT_PUBLISHED),
        ({"register": PRODUCT}, causes.ONEC_NO_VIRTUAL_TABLE),
        ({"dimensions": ["Товар"]}, causes.ONEC_RULE_FIELD),
        ({"attach": {"stock": "Количество"}}, causes.ONEC_RULE_FIELD),
        ({"attach": {"Артикул": "ВНаличии"}}, causes.ONEC_FIELD_TAKEN),
        ({"dimensions": ["Склад"]}, causes.ONEC_CANNOT_ATTACH),
        ({"only": {"Склад": ["Главный"]}}, causes.ONEC_RULE_CONSTANT),
    ],
)
def test_a_mistake_is_named_by_the_check(follow, wrong, cause):
    with trouble(cause):
        follow(stock=STOCK | wrong).system.check()
