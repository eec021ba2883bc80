"""Each of 1C's error replies is classed rightly, and reaches the operator in readable words."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from operator_app.connectors.onec import causes, errors
from operator_app.core.causes import http
from operator_app.core.problems import Kind
from operator_app.host.http_reply import Reply
from tests.support import onec_wire as wire
from tests.support.onec import PASSWORD
from tests.support.onec_base import Refusal
from tests.support.onec_driver import PARTNER, new_id, trouble


def problem_of(status, body):
    return errors.trouble_of(Reply("http://erp", "/", False, status, {}, iter(()), body)).problem


def problem_for(status, words, form, code="-1"):
    return problem_of(status, wire.error(Refusal(status, code, words), form)[2])


@pytest.mark.parametrize("form", wire.FORMS)
@pytest.mark.parametrize(
    ("status", "words", "cause"),
    [
        (500, "Не обнаружена свободная лицензия!", causes.ONEC_NO_LICENCE),
        (500, "Не найдена лицензия. Не обнаружен ключ защиты программы", causes.ONEC_NO_LICENCE),
        (400, "Превышено количество лицензий", causes.ONEC_NO_LICENCE),
        (500, "Free license not found", causes.ONEC_NO_LICENCE),
        (403, "Начало сеанса с информационной базой запрещено", causes.ONEC_CLOSED),
        (500, "Конфликт блокировок при выполнении транзакции", causes.ONEC_LOCKED),
        (500, "Сеанс отсутствует или удален", causes.ONEC_BROKE_OFF),
    ],
)
def test_an_outage_is_known_by_its_words_in_any_form(status, words, cause, form):
    problem = problem_for(status, words, form)
    assert (problem.code, problem.kind) == (cause.code, Kind.OUTAGE)
    assert problem.params["reason"] == words


@pytest.mark.parametrize("form", wire.FORMS)
@pytest.mark.parametrize(
    ("status", "cause"),
    [(406, causes.ONEC_BUSY), (503, http.SERVER_AWAY), (504, http.SERVER_AWAY)],
)
def test_an_outage_is_known_by_its_status_in_any_form(status, cause, form):
    assert problem_for(status, "Истекло время ожидания", form).code == cause.code


@pytest.mark.parametrize(
    "words", ["Не найдена лицензия поставщика на алкоголь", "У контрагента нет лицензии"]
)
def test_a_firms_own_licence_is_no_outage(words):
    assert problem_for(500, words, "json").code == causes.ONEC_FAILED.code


def test_a_base_that_the_platform_does_not_find_is_an_outage():
    assert problem_for(404, "Ресурс не найден", "xml exception").code == http.NOT_FOUND.code


def test_an_error_with_a_broken_namespace_is_still_read():
    body = b'<exception xmlns="a}b"><descr>Free license not found</descr></exception>'
    assert problem_of(500, body).code == causes.ONEC_NO_LICENCE.code


@given(st.sampled_from(wire.FORMS), st.sampled_from([200, 400, 404, 500]), st.data())
def test_a_damaged_error_still_gives_one_short_line(form, status, data):
    body = wire.error(Refusal(status, "9", "Ошибка <записи>"), form)[2]
    start = data.draw(st.integers(0, len(body)))
    end = start + data.draw(st.integers(0, 40))
    title = problem_of(status, body[:start] + data.draw(st.binary(max_size=5)) + body[end:]).title()
    assert len(title.encode()) < 2000
    assert len(title.splitlines()) == 1


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"form": "json"}, causes.ONEC_FAILED),
        ({"form": "xml"}, causes.ONEC_FAILED),
        ({"form": "exception"}, causes.ONEC_FAILED),
        ({"form": "xml exception"}, causes.ONEC_FAILED),
        ({"form": "base64", "status": 400}, causes.ONEC_REFUSED),
        ({"form": "iis page"}, causes.ONEC_NOT_ODATA),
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
    with trouble(causes.ONEC_NO_LICENCE, reason="Не обнаружена свободная лицензия"):
        driver.pull()
    assert list(driver.pull()) == [id]
