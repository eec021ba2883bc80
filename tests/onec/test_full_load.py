import threading
from itertools import islice

import pytest

from operator_app.connectors.onec import causes, full_load
from operator_app.core.causes import http
from tests.support.onec_driver import ORDER, ORDERS, PARTNER, PARTNERS, trouble


@pytest.fixture
def partners(onec):
    ids = [onec.edit(PARTNERS, Description=f"{number:03}") for number in range(100)]
    onec.registered.clear()
    return ids


@pytest.fixture
def driver(onec, connect):
    driver = connect(onec, page_size=20, exchange_plan="")
    driver.put(full_load.asking_for([PARTNER]))
    return driver


def ids_in(batches):
    return [change.id for batch in batches for change in batch.changes]


def test_every_object_comes_once_and_catalogues_come_first(onec, partners, driver):
    order = onec.edit(ORDERS)
    driver.put(full_load.asking_for([ORDER]))
    assert ids_in(driver.batches()) == [*partners, order]
    assert driver.notices[0] == causes.ONEC_LOAD_DONE.problem(type=PARTNER, count=100)
    assert driver.changes() == []
    assert list(driver.system.ids(PARTNER)) == partners


def test_a_load_resumes_after_a_restart(onec, connect, partners, driver):
    begun = ids_in(islice(driver.batches(), 2))
    assert begun + ids_in(connect(onec, page_size=30).batches()) == partners


@pytest.mark.parametrize("gone", [slice(0, 1), slice(0, 7), slice(0, 33), slice(25, 45)])
def test_deletions_between_pages_hide_no_object(onec, partners, driver, gone):
    begun = ids_in(islice(driver.batches(), 2))
    for id in partners[gone]:
        onec.destroy(PARTNERS, id)
    assert {*begun, *ids_in(driver.batches()), *partners[gone]} == set(partners)


def test_additions_between_pages_hide_no_object(onec, partners, driver):
    begun = ids_in(islice(driver.batches(), 2))
    for _ in range(50):
        onec.edit(PARTNERS, Description="")
    assert {*begun, *ids_in(driver.batches())} >= set(partners)


def test_a_long_load_gives_way_and_can_be_stopped_and_begun_again(onec, partners, driver):
    def slow():
        driver.clock.seconds += 2 * full_load.SECONDS_AT_A_TIME

    onec.mishap(PARTNERS, before=slow)
    assert ids_in(driver.batches()) == partners[:20]
    driver.put(full_load.stopping(driver.positions))
    assert driver.changes() == []
    driver.put(full_load.asking_for([PARTNER]))
    assert ids_in(driver.batches()) == partners


def test_a_page_that_takes_too_long_is_asked_for_in_smaller_ones(onec, connect, partners):
    given_up = threading.Event()
    driver = connect(onec, page_size=80, timeout=1, exchange_plan="")
    driver.put(full_load.asking_for([PARTNER]))
    onec.mishap(PARTNERS, before=given_up.wait)
    batches = list(driver.batches())
    given_up.set()
    assert (len(batches[0].changes), ids_in(batches)) == (20, partners)


@pytest.mark.parametrize("status", [500, 502, 504])
def test_a_page_that_is_too_heavy_is_asked_for_in_smaller_ones(onec, partners, driver, status):
    onec.heaviest_page, onec.heavy_status = 6, status
    assert ids_in(driver.batches()) == partners
    assert len(driver.system.read([(PARTNER, id) for id in partners[:10]])) == 10


def test_an_outage_does_not_leave_the_pages_small(onec, partners, driver):
    onec.refuse(PARTNERS, "Gateway Timeout", status=504, form="page", times=3)
    with trouble(http.SERVER_AWAY):
        driver.changes()
    assert len(next(driver.batches()).changes) == 20
