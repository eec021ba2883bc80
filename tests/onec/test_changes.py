import re
from decimal import Decimal

import pytest

from operator_app.connectors.onec import causes, plan
from operator_app.core import codec
from operator_app.core.causes import http
from tests.support import onec_wire as wire
from tests.support.onec_base import EMPTY_ID
from tests.support.onec_driver import (
    ORDER,
    ORDERS,
    PARTNER,
    PARTNERS,
    PRODUCT,
    PRODUCTS,
    new_id,
    ref,
    trouble,
)
from tests.support.onec_metadata import TRADE, metadata_of

LONG_NUMBER = Decimal("12345678901234567890123456.123456789012")
PRICES = "InformationRegister_Цены"


def test_values_are_typed_and_references_named(onec, driver):
    product, partner, warehouse = onec.edit(PRODUCTS), onec.edit(PARTNERS), new_id()
    order = onec.edit(
        ORDERS,
        Number="007",
        Date="2026-06-07T10:14:42",
        Контрагент_Key=partner,
        Склад_Key=warehouse,
        СуммаДокумента=LONG_NUMBER,
        Комментарий=" <a> & b ",
        Товары=[{"Номенклатура_Key": product, "Количество": 2, "Цена": Decimal("1719.50")}],
    )
    assert driver.pull(ORDER)[order] == {
        "Number": "007",
        "Date": "2026-06-07T10:14:42",
        "DeletionMark": False,
        "Posted": False,
        "Контрагент": ref(PARTNER, partner),
        "Валюта": None,
        "Склад": ref("Unpublished.Склад", warehouse),
        "СуммаДокумента": LONG_NUMBER,
        "ДатаОтгрузки": None,
        "Комментарий": " <a> & b ",
        "НомерПоДаннымКлиента": "",
        "Основание": None,
        "Товары": [
            {
                "LineNumber": 1,
                "Номенклатура": ref(PRODUCT, product),
                "СтавкаНДС": None,
                "Количество": 2,
                "Цена": Decimal("1719.50"),
                "Содержание": "",
            }
        ],
    }


GUID = "84d78db2-f4ba-11e4-92f1-0050568b35ac"


@pytest.mark.parametrize(
    ("type", "value", "content"),
    [
        ("Edm.String", GUID, GUID),
        ("Edm.Double", "6.40", Decimal("6.40")),
        ("Edm.Boolean", "true", True),
        ("Edm.DateTime", "2026-01-02T00:00:00", ...),
        ("StandardODATA.СтавкиНДС", "НДС20", ...),
        ("StandardODATA.Undefined", "", None),
        ("StandardODATA.Catalog_Валюты", EMPTY_ID, None),
        ("StandardODATA.Catalog_Валюты", GUID, ref("Catalog.Валюты", GUID)),
        (f"UnavailableEntities.UnavailableEntity_{GUID}", GUID, ref(f"Unpublished.{GUID}", GUID)),
    ],
)
def test_a_field_of_several_types_comes_out_and_goes_back_in(onec, driver, type, value, content):
    id = onec.edit(PRODUCTS, Свойства=[{"Значение": value, "Значение_Type": type}])
    pulled = driver.pull()[id]
    expected = {"type": type, "value": value} if content is ... else content
    assert pulled["Свойства"] == [{"LineNumber": 1, "Значение": expected}]
    (copy,) = driver.write(PRODUCT, new_id(), pulled).written
    assert codec.decode(copy.content) == pulled


def test_marks_deletions_and_record_sets_come_through(onec, driver):
    marked, destroyed = onec.edit(PARTNERS, DeletionMark=True), onec.edit(PARTNERS)
    onec.destroy(PARTNERS, destroyed)
    order = onec.edit(ORDERS, Товары=[{"Номенклатура_Key": GUID, "Количество": 3}])
    onec.post(ORDERS, (order,), True)
    changes = driver.pull()
    assert changes[marked]["DeletionMark"] is True
    assert changes[destroyed] is None
    records = changes[f"{order}/{ORDERS}"]
    assert records["Recorder"] == ref(ORDER, order)
    assert [(row["Номенклатура"], row["Заказано"]) for row in records["RecordSet"]] == [
        (ref(PRODUCT, GUID), 3)
    ]
    onec.post(ORDERS, (order,), False)
    assert driver.pull()[f"{order}/{ORDERS}"]["RecordSet"] == []


def test_a_register_record_keeps_one_id_whatever_its_key_holds(onec, driver):
    fields = {"Period": "2026-01-02T00:00:00", "Номенклатура_Key": GUID, "Вид": "д'Опт, 5%/(б)?#"}
    key = onec.edit(PRICES, **fields, Цена=5)
    (change,) = driver.changes()
    assert driver.system.read([(change.type, change.id)]) == {
        (change.type, change.id): change.content
    }
    onec.destroy(PRICES, key)
    assert driver.pull() == {change.id: None}


def test_a_feed_a_read_and_a_write_give_the_same_bytes(onec, driver):
    content = {"Description": "a\r\nb", "Вес": LONG_NUMBER, "СрокГодности": 2**60}
    for fields in (content, {"Description": "Обувь", "IsFolder": True}):
        (written,) = driver.write(PRODUCT, new_id(), fields).written
        (change,) = driver.changes()
        read = driver.system.read([(PRODUCT, written.id)])
        assert change.content == written.content == read[PRODUCT, written.id]


def test_changes_are_forgotten_only_after_their_commit(onec, connect):
    first = onec.edit(PARTNERS)
    assert [change.id for change in connect(onec).changes(confirm=False)] == [first]
    second = onec.edit(PARTNERS)
    restarted = connect(onec)
    assert list(restarted.pull()) == [first, second]
    assert restarted.pull() == {}
    assert onec.count("Notify") == onec.received == 1
    assert not restarted.notices


def test_an_edit_between_the_feed_and_its_receipt_is_not_lost(onec, driver):
    id = onec.edit(PARTNERS, ИНН="1")
    onec.mishap("Notify", before=lambda: onec.edit(PARTNERS, id, ИНН="2"))
    assert [driver.pull()[id]["ИНН"] for _ in range(2)] == ["1", "2"]


def test_a_lost_reply_to_the_receipt_raises_no_alarm(onec, driver):
    onec.edit(PARTNERS)
    onec.mishap("Notify", lose="reply")
    with trouble(http.CONNECTION_LOST):
        driver.pull()
    assert driver.pull() == {}
    assert not driver.notices


def test_a_feed_that_breaks_off_is_not_acknowledged(onec, driver):
    ids = [onec.edit(PARTNERS) for _ in range(10)]
    onec.mishap("SelectChanges", lose="half")
    with trouble(causes.ONEC_UNREADABLE):
        driver.pull()
    assert list(driver.pull()) == ids


def test_a_pull_can_be_interrupted_and_later_ones_work(onec, driver):
    id = onec.edit(PARTNERS)
    onec.mishap("SelectChanges", before=driver.system.interrupt_pull)
    with trouble(http.CALL_INTERRUPTED):
        driver.pull()
    assert list(driver.pull()) == [id]


def test_a_long_feed_comes_in_batches_with_one_receipt_at_its_end(onec, driver):
    for _ in range(plan.BATCH + 1):
        onec.edit(PARTNERS)
    batches = [batch for batch in driver.batches() if batch.changes or batch.receipt]
    assert [(len(it.changes), bool(it.receipt)) for it in batches] == [
        (plan.BATCH, False),
        (1, False),
        (0, True),
    ]


def test_a_restored_base_pauses_reading_and_writing_until_the_go_ahead(onec, connect):
    driver, backup = connect(onec), onec.backup()
    onec.edit(PARTNERS)
    driver.pull()
    onec.restore(backup)
    later = onec.edit(PARTNERS)
    with trouble(causes.ONEC_RESTORED, was="1", now="0"):
        driver.pull()

    onec.received = 5  # not even a counter that catches up ends the pause
    driver = connect(onec)
    for work in (driver.pull, driver.system.check, lambda: driver.write(PARTNER, new_id(), {})):
        with trouble(causes.ONEC_RESTORED):
            work()
    driver.put(plan.going_ahead(driver.positions))
    assert list(driver.pull()) == [later]


def test_a_second_reader_of_the_node_is_reported(onec, driver):
    driver.pull()
    onec.changes_received(1)
    driver.pull()
    driver.pull()
    assert [notice.code for notice in driver.notices] == [causes.ONEC_SECOND_READER.code]


def test_a_control_character_stops_the_feed_with_the_way_out(onec, driver):
    id = onec.edit(PARTNERS, Description="a\x02b")
    with trouble(
        causes.ONEC_FEED_REFUSED, reason="Текст XML содержит недопустимый символ: a[U+0002]b"
    ):
        driver.pull()
    onec.edit(PARTNERS, id, Description="ab")
    assert list(driver.pull()) == [id]


def test_no_feed_is_read_while_a_chosen_type_is_not_published(onec, connect):
    driver = connect(onec, types=[PARTNER, PRODUCT])
    driver.pull()
    id = onec.edit(PARTNERS)
    onec.configure(metadata_of({name: it for name, it in TRADE.items() if name != PARTNERS}))
    driver.clock.seconds += plan.SCHEMA_AGE
    with trouble(causes.ONEC_NOT_PUBLISHED, types=PARTNER):
        driver.pull()
    onec.configure(metadata_of(TRADE))
    assert list(driver.pull()) == [id]


def test_types_that_are_not_chosen_are_skipped_with_one_notice(onec, connect):
    driver = connect(onec, types=[PARTNER])
    onec.edit(PRODUCTS)
    onec.edit(PRODUCTS)
    assert driver.pull() == onec.registered == {}
    assert [notice.params for notice in driver.notices] == [{"type": PRODUCT}]
    assert [driver.system.exchanges(type) for type in (PARTNER, PRODUCT)] == [True, False]


def test_a_changed_configuration_is_noticed(onec, driver):
    driver.pull()
    lines = f"{ORDERS}_Товары"
    onec.configure(metadata_of(TRADE | {lines: ("", f"{TRADE[lines][1]} Скидка:Double")}))
    id = onec.edit(ORDERS, Товары=[{"Скидка": 5}])
    assert driver.pull()[id]["Товары"][0]["Скидка"] == 5
    onec.configure(metadata_of(TRADE | {"Catalog_Склады": TRADE["Catalog_Валюты"]}))
    id = onec.edit("Catalog_Склады", Description="Главный")
    assert driver.pull()[id]["Description"] == "Главный"


def test_a_field_that_metadata_never_lists_is_kept_as_text(onec, driver):
    listed = onec.metadata
    onec.configure(metadata_of(TRADE | {PARTNERS: ("Ref_Key", "Ref_Key:Guid Скидка:Double")}))
    onec.metadata = listed
    for _ in range(3):
        onec.edit(PARTNERS, Скидка=5)
    assert [content["Скидка"] for content in driver.pull().values()] == ["5"] * 3
    assert onec.count("metadata") == 2


def test_the_recordings_are_read_whole(recorded_onec, connect):
    driver = connect(recorded_onec)
    changes = {(change.type, change.id): change.content for change in driver.changes()}
    assert len(changes) == 19
    assert driver.system.read(changes) == changes
    order = codec.decode(changes[ORDER, "8d1d7287-6240-11f1-9296-08002761f3c5"])
    assert order["Контрагент"] == ref(PARTNER, "dee6e19d-55bc-11d9-848a-00112f43529a")
    assert order["Валюта"]["$type"] == "Unpublished.Валюта"
    assert order["Товары"][0]["Номенклатура"]["$type"] == PRODUCT
    assert order["Товары"][0]["СуммаНДС"] == Decimal("3333.33")


def test_the_recordings_can_be_written_back_unchanged(recorded_onec, connect):
    driver = connect(recorded_onec)
    for change in driver.changes():
        done = driver.update(change.type, change.id, codec.decode(change.content))
        assert (done.problem, done.written[0].content) == (None, change.content)


ODD_ENTRIES = {
    "no id": (rb"<id>.*</id>", b"", True),
    "an id that is no address": (rb"<id>.*</id>", b"<id>urn:uuid:1</id>", True),
    "no values": (rb"(?s)<content.*</content>", b"", True),
    "no key": (rb"<d:Ref_Key>.*</d:Ref_Key>", b"", True),
    "a key that is no GUID": (rb"<d:Ref_Key>[^<]*", b"<d:Ref_Key><d:a>1</d:a>", True),
    "too deep": (rb">odd<", b">%s<" % (b"<a>" * 999 + b"</a>" * 999), True),
    "an entry inside": (rb"<summary/>", b"<link><entry><id>x</id></entry></link>", True),
    "empty": (rb"(?s)<entry>.*", b"<entry/>", False),
    "a tombstone of nothing": (rb"(?s)<entry>.*", b'<at:deleted-entry ref="Catalog_X(1)"/>', False),
}


@pytest.mark.parametrize("oddity", ODD_ENTRIES)
def test_an_odd_entry_stops_no_other(onec, driver, oddity):
    pattern, replacement, names_its_object = ODD_ENTRIES[oddity]
    first, odd, last = (onec.edit(PARTNERS, Description=name) for name in ("a", "odd", "b"))
    entry = wire.entry(PARTNERS, onec.tables[PARTNERS], (odd,), onec.get(PARTNERS, odd))
    onec.recorded[PARTNERS, (odd,)], count = re.subn(pattern, replacement, entry)
    ids = [change.id for change in driver.changes()]
    assert (count, onec.registered) == (1, {})
    if names_its_object:
        assert (ids, driver.notices) == ([first, odd, last], [])
    else:
        assert ids == [first, last]
        assert [notice.code for notice in driver.notices] == [causes.ONEC_NAMELESS_CHANGE.code]
