import pytest

from operator_app.connectors.onec import causes
from operator_app.core.causes import home, http
from operator_app.core.problems import Kind, Trouble
from operator_app.core.settings.root import from_tables
from tests.support.onec import PASSWORD
from tests.support.onec_base import OWN_NODE
from tests.support.onec_driver import ORDER, PARTNER, PARTNERS, PRODUCT, PRODUCTS, new_id, trouble
from tests.support.waiting import until


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"user": "Другой"}, http.WRONG_CREDENTIALS),
        ({"exchange_plan": "Нет"}, causes.ONEC_NO_PLAN),
        ({"exchange_node": new_id()}, causes.ONEC_NO_NODE),
        ({"exchange_node": ""}, causes.ONEC_NO_NODE),
        ({"exchange_node": OWN_NODE}, causes.ONEC_OWN_NODE),
        ({"types": [PARTNER, "Catalog.Склады"]}, causes.ONEC_NOT_PUBLISHED),
        ({"external_ids": {ORDER: "Posted"}}, causes.ONEC_RULE_NOT_TEXT),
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
    onec.received = 1
    connect(onec, rules, has_handlers=True, url=base, exchange_node="ШИНА").system.check()
    assert onec.calls == ["GET $metadata", "GET ExchangePlan_Обмен"]


@pytest.mark.parametrize("shows_this_node", [True, False])
def test_the_bases_own_node_is_named_by_the_check_and_by_a_pull(onec, connect, shows_this_node):
    onec.shows_this_node = shows_this_node
    driver = connect(onec, exchange_node="ЦБ")
    for work in (driver.system.check, driver.pull):
        with trouble(causes.ONEC_OWN_NODE):
            work()


def test_a_check_while_the_first_changes_are_read_loses_none(onec, driver):
    onec.edit(PARTNERS)
    later = []
    onec.mishap("Notify", before=lambda: (later.append(onec.edit(PARTNERS)), driver.system.check()))
    driver.pull()
    assert (onec.count("SelectChanges"), list(driver.pull())) == (2, later)


@pytest.mark.parametrize(
    ("type", "rules", "has_handlers", "named"),
    [
        ("Catalog.Склады", {}, True, "“Catalog.Склады”"),
        ("Справочник.Контрагенты", {}, True, f"“{PARTNER}”"),
        ("Catalogue.Контрагенты", {}, True, f"“{PARTNER}”"),
        ("Partners", {}, False, "“Partners”"),
        (ORDER, {"never_overwrite": ["Коментарий"]}, True, "“Комментарий”"),
        (ORDER, {"drop": ["Коментарий"]}, False, "“Коментарий”"),
        (ORDER, {"drop": ["note"], "direction": "send"}, False, "“note”"),
        (ORDER, {"rename": {"note": "Комментарий"}}, False, "“note”"),
        (ORDER, {"incoming": {"Товары.Колличество": "1"}}, True, "“Количество”"),
        (ORDER, {"outgoing": {"Товары.sum": "Цена * Кол"}}, False, "“Товары.Кол”"),
        (ORDER, {"send_if": "Postd"}, False, "“Posted”"),
        (ORDER, {"values": {"Статус": {"a": "b"}}}, False, "“Статус”"),
        (ORDER, {"incoming": {"Валюта": "find('Catalog.Валюта', Code=a)"}}, False, "Валюты”"),
        (ORDER, {"incoming": {"Валюта": "find('Catalog.Валюты', Cod=a)"}}, False, "“Cod”"),
        (ORDER, {"constants": {"Статус": "Новый"}}, False, "“Статус”"),
        (ORDER, {"constants": {"Posted": "Истина"}}, True, 'cannot take the constant "Истина"'),
        (ORDER, {"constants": {"СуммаДокумента": "1,5"}}, False, '"1,5"'),
        (ORDER, {"constants": {"Валюта": "RUB"}}, False, '"RUB"'),
        (ORDER, {"constants": {"Валюта": OWN_NODE}}, False, "no such Catalog.Валюты"),
    ],
)
def test_a_mistake_in_a_types_rules_is_named(onec, connect, type, rules, has_handlers, named):
    with pytest.raises(Trouble) as raised:
        connect(onec, {type: rules}, has_handlers).system.check()
    problem = raised.value.problem
    assert named in problem.title() + problem.advice()
    assert problem.kind is Kind.REFUSAL  # an outage would hold up the other types


@pytest.mark.parametrize(
    "settings",
    [
        {"external_ids": {ORDER: "Комментарий"}},
        {"rules": {ORDER: {"natural_key": ["Комментарий"]}}},
    ],
)
def test_a_key_by_which_1c_cannot_search_is_named(onec, connect, settings):
    connect(onec, **settings).system.check()
    onec.unlimited.add("Комментарий")
    with trouble(causes.ONEC_RULE_NO_SEARCH, field="Комментарий"):
        connect(onec, **settings).system.check()


def test_right_rules_pass(onec, connect):
    constants = {"Posted": True, "СуммаДокумента": 1.5, "Валюта": onec.edit("Catalog_Валюты")}
    order = {"constants": constants, "never_overwrite": ["Валюта"], "drop": ["utm_source"]}
    others = {"Unpublished.Склад": {}, "Shop.Cart": {"direction": "none"}}
    assert connect(onec, {ORDER: order, **others}).system.check() is None


def test_a_connection_that_the_server_closed_while_idle_is_no_outage(onec, driver):
    onec.idle_seconds, onec.keeps_keys = 0.2, False
    for count in (1, 2):
        onec.edit(PRODUCTS)
        closed = onec.idle_closed
        assert driver.write(PARTNER, new_id(), {}).problem is None
        assert len(driver.pull(PRODUCT)) == 1
        until(lambda: onec.idle_closed >= closed + 3)  # noqa: B023
        assert len(onec.all(PARTNERS)) == count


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


def test_an_unknown_time_zone_is_refused_by_name(onec):
    with trouble(home.BAD_SETTINGS):
        from_tables({"system": onec.settings(time_zone="Москва")})
