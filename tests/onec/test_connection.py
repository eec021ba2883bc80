import pytest

from operator_app.connectors.onec import causes
from operator_app.core.causes import home, http
from operator_app.core.problems import Kind
from operator_app.core.settings.root import from_tables
from tests.support.onec import PASSWORD
from tests.support.onec_base import OWN_NODE
from tests.support.onec_driver import ORDER, PARTNER, new_id, trouble


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"user": "Другой"}, http.WRONG_CREDENTIALS),
        ({"exchange_plan": "Нет"}, causes.ONEC_NO_PLAN),
        ({"exchange_node": new_id()}, causes.ONEC_NO_NODE),
        ({"exchange_node": ""}, causes.ONEC_NO_NODE),
        ({"exchange_node": OWN_NODE}, causes.ONEC_OWN_NODE),
        ({"types": [PARTNER, "Catalog.Склады"]}, causes.ONEC_NOT_PUBLISHED),
        ({"rules": {"Catalog.Склады": {}}}, causes.ONEC_NOT_PUBLISHED),
        ({"rules": {PARTNER: {"natural_key": ["ОГРН"]}}}, causes.ONEC_BAD_SETTING),
        ({"rules": {PARTNER: {"reference": "fixed", "fixed_id": "1"}}}, causes.ONEC_BAD_SETTING),
        ({"external_ids": {ORDER: "Нет"}}, causes.ONEC_BAD_SETTING),
    ],
)
def test_the_check_names_what_is_wrong(onec, connect, settings, cause):
    with trouble(cause):
        connect(onec, **settings).system.check()


def test_the_check_changes_nothing_and_takes_a_bases_address_and_a_nodes_code(onec, connect):
    rules = {"Shop.Receipt": {}, "Catalog.Склады": {"reference": "empty"}}
    base = onec.url.removesuffix("odata/standard.odata/")
    connect(onec, rules, url=base, exchange_node="ШИНА").system.check()
    assert onec.calls == ["GET $metadata", "GET ExchangePlan_Обмен"]


def test_a_wrong_address_is_an_outage(onec, connect):
    with trouble(http.NOT_FOUND):
        connect(onec, url=onec.url.replace("trade", "other")).system.check()


def test_a_corrected_password_is_picked_up(onec, driver, monkeypatch):
    monkeypatch.delenv("EXCHANGE_OPERATOR_SECRET_SYSTEM")
    with trouble(home.NO_KEYRING):
        driver.system.check()
    monkeypatch.setenv("EXCHANGE_OPERATOR_SECRET_SYSTEM", PASSWORD)
    driver.system.check()


def test_a_user_without_a_password_needs_no_keyring(onec, driver, monkeypatch):
    monkeypatch.delenv("EXCHANGE_OPERATOR_SECRET_SYSTEM")
    onec.password = ""
    driver.system.check()
    assert onec.calls


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"form": "json"}, causes.ONEC_FAILED),
        ({"form": "xml"}, causes.ONEC_FAILED),
        ({"form": "exception"}, causes.ONEC_FAILED),
        ({"form": "page"}, causes.ONEC_NOT_ODATA),
        ({"form": "page", "status": 200}, causes.ONEC_NOT_ODATA),
        ({"status": 400, "code": "0"}, causes.ONEC_REFUSED),
        ({"status": 401, "code": "20"}, causes.ONEC_DENIED),
    ],
)
def test_1cs_own_words_reach_the_operator_without_the_password(onec, driver, reply, cause):
    onec.refuse("POST", f"Дата <запрета> {PASSWORD}", **reply)
    problem = driver.write(PARTNER, new_id(), {})
    assert problem.code == cause.code
    assert problem.title().endswith("Дата <запрета> ***")
    assert PASSWORD not in problem.detail


@pytest.mark.parametrize(
    "words",
    [
        "Конфликт блокировок при выполнении транзакции",
        "Ошибка блокировки объекта. Объект уже заблокирован",
        "Lock conflict during the transaction",
    ],
)
def test_a_lock_conflict_is_waited_out(onec, driver, words):
    onec.refuse("POST", words)
    assert driver.write(PARTNER, id := new_id(), {}).kind is Kind.OUTAGE
    assert driver.write(PARTNER, id, {}, repeated=True).problem is None


@pytest.mark.parametrize("call", ["metadata", "ExchangePlan", "SelectChanges", "Notify"])
def test_a_web_page_with_status_200_is_never_taken_for_data(onec, driver, call):
    id = onec.edit("Catalog_Контрагенты")
    onec.refuse(call, "Не обнаружена свободная лицензия", status=200, form="page")
    with trouble(causes.ONEC_NOT_ODATA, reason="Не обнаружена свободная лицензия"):
        driver.pull()
    assert list(driver.pull()) == [id]


def test_an_unknown_time_zone_is_refused_by_name(onec):
    with trouble(home.BAD_SETTINGS):
        from_tables({"system": onec.settings(time_zone="Москва")})
