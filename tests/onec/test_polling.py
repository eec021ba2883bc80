"""Changes of a base that has no exchange plan."""

import pytest

from operator_app.connectors.onec import full_load
from operator_app.core.problems import Trouble
from tests.support.onec_driver import PARTNER, PARTNERS


@pytest.fixture
def poll(connect, onec):
    def poll(type=PARTNER, **more):
        return connect(onec, exchange_plan="", types=[type], poll_interval=60, **more)

    return poll


def names(driver):
    later = driver.clock.now() + 61
    driver.clock.now = lambda: later
    return {id: data and data["Description"] for id, data in driver.pull().items()}


def test_new_changed_and_destroyed_objects_are_found_on_the_schedule(onec, poll):
    changed, destroyed, _ = (onec.edit(PARTNERS, Description="old") for _ in range(3))
    driver = poll()
    assert driver.pull() == {}  # those are a full load's
    new = onec.edit(PARTNERS, Description="new")
    onec.edit(PARTNERS, changed, Description="changed")
    onec.destroy(PARTNERS, destroyed)
    assert driver.pull() == {}
    assert names(driver) == {new: "new", changed: "changed", destroyed: None}
    assert names(driver) == {}


def test_an_edit_right_after_the_full_load_is_found(onec, poll):
    id, driver = onec.edit(PARTNERS, Description="old"), poll()
    driver.put(full_load.asking_for([PARTNER]))
    assert driver.pull().keys() == {id}
    onec.edit(PARTNERS, id, Description="new")
    assert names(driver) == {id: "new"}


def test_a_change_that_was_not_committed_is_found_again(onec, poll):
    poll().pull()
    id = onec.edit(PARTNERS, Description="new")
    assert any(batch.changes for batch in poll().batches())
    assert names(poll()) == {id: "new"}


def test_an_object_that_paging_passes_over_is_not_deleted(onec, poll):
    ids = [onec.edit(PARTNERS, Description=f"n{number:03}") for number in range(120)]
    driver = poll(page_size=2)
    driver.pull()
    onec.mishap(f"GET {PARTNERS}", after=lambda: onec.edit(PARTNERS, ids[-1], Description="a"))
    assert names(driver) == {ids[-1]: "a"}


def test_a_look_costs_a_call_for_5000_objects_and_one_for_25_changed(onec, poll):
    ids = [onec.edit(PARTNERS) for _ in range(5100)]
    driver = poll()
    driver.pull()
    for id in ids[:50]:
        onec.edit(PARTNERS, id, Description="new")
    onec.calls.clear()
    assert len(names(driver)) == 50
    assert len(onec.calls) == 2 + 2


def test_records_without_a_version_are_compared_by_content(onec, poll):
    record = {"Period": "2026-01-01T00:00:00", "Номенклатура_Key": onec.edit(PARTNERS), "Вид": "a"}
    onec.edit("InformationRegister_Цены", Цена=1, **record)
    poll("InformationRegister.Цены").pull()
    onec.edit("InformationRegister_Цены", Цена=2, **record)
    assert [it["Цена"] for it in poll("InformationRegister.Цены").pull().values()] == [2]


def test_the_whole_base_cannot_be_polled(onec, connect):
    with pytest.raises(Trouble, match="types"):
        connect(onec, exchange_plan="", poll_interval=60)
