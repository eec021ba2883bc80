from decimal import Decimal

import pytest

from operator_app.connectors.onec import causes
from operator_app.core import codec
from operator_app.core.problems import Kind
from operator_app.core.system import Job, Write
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
)
from tests.support.onec_metadata import TRADE, metadata_of


def test_an_update_changes_the_given_fields_and_replaces_lines_whole(onec, driver):
    id = new_id()
    lines = [{"Количество": 1}, {"Количество": 2, "LineNumber": 0}]
    driver.write(ORDER, id, {"Number": None, "Комментарий": "a", "Склад": id, "Товары": lines})
    driver.update(ORDER, id, {"Number": None, "Склад": None, "Товары": lines[1:]})
    (order,) = onec.all(ORDERS)
    assert (order["Ref_Key"], order["Number"]) == (id, "000000001")
    assert (order["Комментарий"], order["Склад_Key"]) == ("a", EMPTY_ID)
    assert [(line["LineNumber"], line["Количество"]) for line in order["Товары"]] == [("1", 2)]


def test_a_catalogue_item_takes_one_call_to_create_and_one_to_update(onec, driver):
    driver.system.check()
    onec.calls.clear()
    driver.write(PARTNER, id := new_id(), {"ИНН": "1"})
    driver.update(PARTNER, id, {"ИНН": "2"})
    assert [call.split()[0] for call in onec.calls] == ["POST", "PATCH"]


def test_a_folder_can_be_sent_again(onec, driver):
    id = onec.edit(PRODUCTS, IsFolder=True, Description="Обувь")
    assert driver.update(PRODUCT, id, driver.pull()[id] | {"Description": "Сапоги"}).problem is None
    assert onec.get(PRODUCTS, id)["Description"] == "Сапоги"


def test_a_deletion_marks_and_never_destroys(onec, driver):
    driver.write(ORDER, id := new_id(), {"Posted": True, "Number": "7"})
    (written,) = driver.update(ORDER, id, None).written
    assert codec.decode(written.content).items() >= {"DeletionMark": True, "Posted": False}.items()
    assert driver.system.find(ORDER, {"Number": "7"}) == []
    assert driver.update(ORDER, new_id(), None).written[0].content is None
    assert onec.count("DELETE") == 0
    driver.update(ORDER, id, {"Комментарий": "помечен"})
    assert driver.system.find(ORDER, {"Number": "7"}) == []
    driver.write(ORDER, id, {}, new=False, revives=True)
    assert driver.system.find(ORDER, {"Number": "7"}) == [id]


def test_documents_are_posted_reposted_and_unposted(onec, driver):
    def ordered():
        (records,) = onec.all("AccumulationRegister_Заказы")
        return [row["Заказано"] for row in records["RecordSet"]]

    done = driver.write(ORDER, id := new_id(), {"Posted": True, "Товары": [{"Количество": 1}]})
    assert codec.decode(done.written[0].content)["Posted"] is True
    assert ordered() == [1]
    driver.update(ORDER, id, {"Товары": [{"Количество": 2}]})
    assert ordered() == [2]
    driver.update(ORDER, id, {"Posted": False})
    assert ordered() == []


def test_a_refused_posting_gives_1cs_words_and_is_made_good_by_a_retry(onec, driver):
    onec.refuse_posting = "Не заполнено поле «Организация»"
    done = driver.write(ORDER, id := new_id(), {"Posted": True})
    assert done.problem.title() == "1C reports: Не заполнено поле «Организация»"
    assert done.written[0].id == id
    onec.refuse_posting = ""
    assert driver.update(ORDER, id, {"Posted": True}).problem is None
    assert [order["Posted"] for order in onec.all(ORDERS)] == [True]


@pytest.mark.parametrize(
    ("content", "cause", "field"),
    [
        ({"Цвет": 1}, causes.ONEC_UNKNOWN_FIELD, "Цвет"),
        ({"Товары": [{}, {"Цвет": None}]}, causes.ONEC_UNKNOWN_FIELD, "Товары[2].Цвет"),
        ({"Товары": [1]}, causes.ONEC_BAD_VALUE, "Товары"),
        ({"Товары": {"a": 1}}, causes.ONEC_BAD_VALUE, "Товары"),
        ({"СуммаДокумента": "1,5"}, causes.ONEC_BAD_VALUE, "СуммаДокумента"),
        ({"СуммаДокумента": "1e999999"}, causes.ONEC_BAD_VALUE, "СуммаДокумента"),
        ({"Date": "01.02.2026"}, causes.ONEC_BAD_VALUE, "Date"),
        ({"Posted": "maybe"}, causes.ONEC_BAD_VALUE, "Posted"),
        ({"Контрагент": ref(PARTNER, "17")}, causes.ONEC_BAD_VALUE, "Контрагент"),
        ({"Контрагент": ref(PRODUCT, new_id())}, causes.ONEC_BAD_VALUE, "Контрагент"),
        ({"Валюта": new_id()}, causes.ONEC_DANGLING, "Валюта"),
        ({"Комментарий": "a\x1db"}, causes.ONEC_CONTROL_CHARACTER, "Комментарий"),
        ([], causes.ONEC_BAD_VALUE, "data"),
    ],
)
def test_what_1c_would_spoil_is_refused_by_name_before_the_write(
    onec, driver, content, cause, field
):
    problem = driver.write(ORDER, new_id(), content)
    assert (problem.code, problem.params["field"]) == (cause.code, field)
    assert field in problem.title()
    assert onec.all(ORDERS) == []


def test_a_field_or_type_added_in_1c_is_taken_on_the_retry(onec, driver):
    assert driver.write(PARTNER, new_id(), {"Сайт": "a"}).code == causes.ONEC_UNKNOWN_FIELD.code
    assert driver.write("Catalog.Склады", new_id(), {}).code == causes.ONEC_UNKNOWN_TYPE.code
    wider = ("Ref_Key", f"{TRADE[PARTNERS][1]} Сайт")
    onec.configure(metadata_of(TRADE | {PARTNERS: wider}))
    assert driver.write(PARTNER, new_id(), {"Сайт": "a"}).problem is None
    onec.configure(metadata_of(TRADE | {"Catalog_Склады": wider}))
    assert driver.write("Catalog.Склады", new_id(), {}).problem is None


@pytest.mark.parametrize(
    ("line", "title"),
    [
        (
            {"Содержание": "я" * 60},
            f"1C kept only 50 of the 60 characters in the field Товары[1].Содержание of {ORDER}",
        ),
        (
            {"Цена": Decimal("10.005")},
            f"1C stored 10.01 instead of 10.005 in the field Товары[1].Цена of {ORDER}",
        ),
    ],
)
def test_what_1c_cut_or_rounded_is_reported_and_not_posted(onec, driver, line, title):
    done = driver.write(ORDER, id := new_id(), {"Posted": True, "Товары": [line]})
    assert (done.problem.title(), done.problem.kind) == (title, Kind.REFUSAL)
    assert done.written[0].id == id
    assert onec.postings == []


def test_trailing_spaces_and_zeros_are_no_loss(driver):
    line = {"Содержание": "я" * 49 + "   ", "Цена": Decimal("10.500")}
    assert driver.write(ORDER, new_id(), {"Товары": [line]}).problem is None


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        ("2026-01-02", "2026-01-02T00:00:00"),
        ("2026-01-02 04:05:06.789", "2026-01-02T04:05:06"),
        ("2026-01-02T22:00:00+00:00", "2026-01-03T01:00:00"),
        ("0001-01-01T00:00:00+05:00", "0001-01-01T00:00:00"),
        (None, "0001-01-01T00:00:00"),
    ],
)
def test_dates_become_the_bases_own_time(onec, connect, given, stored):
    connect(onec, time_zone="Europe/Moscow").write(ORDER, id := new_id(), {"ДатаОтгрузки": given})
    assert onec.get(ORDERS, id)["ДатаОтгрузки"] == stored


def test_exchange_mode_is_asked_for_only_when_set(onec, connect):
    for wanted, header in ((False, None), (True, "true")):
        connect(onec, data_load_mode=wanted).write(PARTNER, new_id(), {})
        assert onec.last_headers["1C_OData-DataLoadMode"] == header


def test_a_register_record_is_written_under_its_key_and_never_destroyed(onec, driver):
    type, product = "InformationRegister.Цены", onec.edit(PRODUCTS)
    record = {"Period": "2026-01-02", "Номенклатура": ref(PRODUCT, product), "Вид": "Опт"}
    for price in (5, 6):
        (written,) = driver.write(type, new_id(), record | {"Цена": price}).written
    assert written.id == f"2026-01-02T00:00:00/{product}/Опт"
    assert [row["Цена"] for row in onec.all("InformationRegister_Цены")] == [6]
    assert driver.update(type, written.id, None).code == causes.ONEC_CANNOT_MARK.code


def test_writing_stops_at_the_first_job_with_a_problem(onec, driver):
    jobs = [Job("k", [Write(PARTNER, new_id(), it, True)]) for it in (b"{}", b'{"x":1}', b"{}")]
    with driver.system.session() as session:
        assert len(session.write(jobs)) == 2
    assert len(onec.all(PARTNERS)) == 1


def test_later_writes_refer_to_the_id_that_1c_chose(onec, driver):
    onec.keeps_keys, reserved = False, new_id()
    order = codec.encode({"Контрагент": ref(PARTNER, reserved)})
    writes = [Write(PARTNER, reserved, b"{}", True), Write(ORDER, new_id(), order, True)]
    with driver.system.session() as session:
        session.write([Job("k", writes)])
    assert onec.all(ORDERS)[0]["Контрагент_Key"] == onec.all(PARTNERS)[0]["Ref_Key"] != reserved


def test_an_object_destroyed_in_1c_is_created_again(onec, driver):
    onec.destroy(PARTNERS, id := onec.edit(PARTNERS))
    driver.update(PARTNER, id, {"ИНН": "1"})
    assert onec.get(PARTNERS, id)["ИНН"] == "1"


def test_objects_are_found_by_any_sort_of_field(onec, driver):
    partner, text = onec.edit(PARTNERS), "д'Арк + Ко' or 1 eq 1 & 5% #?"
    base = {"Основание": partner, "Основание_Type": f"StandardODATA.{PARTNERS}"}
    fields = {"Комментарий": text, "Date": "2026-01-02T00:00:00", "СуммаДокумента": Decimal("1.5")}
    id = onec.edit(ORDERS, Контрагент_Key=partner, **fields, **base)
    onec.edit(ORDERS)
    wanted = fields | dict.fromkeys(("Контрагент", "Основание"), ref(PARTNER, partner))
    for asked in (wanted, *({name: value} for name, value in wanted.items())):
        assert driver.system.find(ORDER, asked) == [id]


def test_many_objects_are_read_in_few_calls(onec, driver):
    refs = {(PARTNER, onec.edit(PARTNERS)) for _ in range(60)}
    strangers = {(PARTNER, new_id()), (PARTNER, "no guid"), ("Catalog.Нет", new_id())}
    assert driver.system.read(refs | strangers).keys() == refs
    assert onec.count(PARTNERS) == 3
    assert driver.system.existing(refs | strangers) == refs


def test_an_unpublished_object_exists_if_the_base_refers_to_it(onec, driver):
    warehouse, rate, currency = new_id(), new_id(), onec.edit("Catalog_Валюты")
    onec.edit(ORDERS, Склад_Key=warehouse, Товары=[{"СтавкаНДС_Key": rate}])
    there = {
        ("Unpublished.Склад", warehouse),
        ("Unpublished.СтавкаНДС", rate),
        ("Unpublished.Валюта", currency),
    }
    assert driver.system.existing(there | {("Unpublished.Склад", rate)}) == there


def test_what_the_configuration_clears_or_works_out_is_no_loss(onec, connect):
    lines = f"{ORDERS}_Товары"
    wider = {
        PARTNERS: ("Ref_Key", f"{TRADE[PARTNERS][1]} ЮрФизЛицо"),
        lines: ("", f"{TRADE[lines][1]} СуммаСНДС:Double"),
    }
    onec.configure(metadata_of(TRADE | wider))
    driver = connect(onec)
    done = driver.write(PARTNER, new_id(), {"ЮрФизЛицо": "ФизЛицо", "КПП": "770101001"})
    assert (done.problem, codec.decode(done.written[0].content)["КПП"]) == (None, "")
    done = driver.write(ORDER, new_id(), {"СуммаДокумента": 1, "Товары": [{"СуммаСНДС": 70}] * 2})
    assert (done.problem, codec.decode(done.written[0].content)["СуммаДокумента"]) == (None, 140)

    onec.before_write = lambda _, values: values.update(Комментарий="")
    assert driver.write(ORDER, id := new_id(), {"Комментарий": "a", "Posted": True}).problem is None
    assert onec.postings == [(id, True)]
