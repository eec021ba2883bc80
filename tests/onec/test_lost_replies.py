import threading

import pytest

from operator_app.connectors.onec import causes
from operator_app.core import codec
from operator_app.core.problems import Kind
from operator_app.store.objects import KnownObject
from tests.support.onec_base import EMPTY_ID
from tests.support.onec_driver import ORDER, ORDERS, PARTNER, new_id, trouble
from tests.support.onec_node import OneCNode
from tests.support.stepped import envelope

TIMEOUT = 300
CREATE = f"POST {ORDERS}$"
CONTENT = {"Комментарий": "из магазина", "Posted": True}
WAYS_TO_LOOK = {
    "natural key": {"rules": {ORDER: {"natural_key": ["Комментарий"]}}},
    "external id": {"external_ids": {ORDER: "НомерПоДаннымКлиента"}},
}


def retried(onec, connect, lose, **settings):
    """The outcome of the second try, made after a restart and a long time."""
    id = new_id()
    onec.mishap(CREATE, lose=lose)
    assert connect(onec, **settings).write(ORDER, id, CONTENT, origin="17").kind is Kind.OUTAGE
    driver = connect(onec, **settings)
    driver.clock.seconds += TIMEOUT
    return driver.write(ORDER, id, CONTENT, origin="17", repeated=True)


def test_the_chosen_key_finds_what_a_lost_reply_created(onec, connect):
    assert retried(onec, connect, "reply").problem is None
    assert [order["Posted"] for order in onec.all(ORDERS)] == [True]


def test_a_base_that_is_known_to_keep_keys_leaves_no_doubt(onec, connect):
    connect(onec).write(PARTNER, new_id(), {})
    assert retried(onec, connect, "request").problem is None
    assert len(onec.all(ORDERS)) == 1


@pytest.mark.parametrize("lose", ["request", "reply"])
@pytest.mark.parametrize("way", WAYS_TO_LOOK)
def test_where_1c_chooses_keys_other_fields_tell(onec, connect, way, lose):
    onec.keeps_keys = False
    done = retried(onec, connect, lose, **WAYS_TO_LOOK[way])
    (order,) = onec.all(ORDERS)
    assert (order["Ref_Key"], order["Posted"]) == (done.written[0].id, True)
    assert order["НомерПоДаннымКлиента"] == ("17" if way == "external id" else "")


@pytest.mark.parametrize("way", WAYS_TO_LOOK)
def test_a_create_that_1c_finishes_after_the_call_has_ended_is_not_repeated(onec, connect, way):
    onec.keeps_keys, id = False, new_id()
    go_on, finished = threading.Event(), threading.Event()
    onec.mishap(CREATE, before=go_on.wait, after=finished.set)
    hasty = connect(onec, timeout=0.5, **WAYS_TO_LOOK[way])
    assert hasty.write(ORDER, id, CONTENT).kind is Kind.OUTAGE

    driver = connect(onec, **WAYS_TO_LOOK[way])
    assert driver.write(ORDER, id, CONTENT, repeated=True).code == causes.ONEC_STILL_WRITING.code
    go_on.set()
    assert finished.wait(10)
    assert driver.write(ORDER, id, CONTENT, repeated=True).problem is None
    assert [order["Posted"] for order in onec.all(ORDERS)] == [True]


@pytest.mark.parametrize("reply", [{}, {"Ref_Key": "17"}, {"Ref_Key": EMPTY_ID}])
def test_a_create_whose_reply_names_no_object_counts_as_lost(onec, connect, reply):
    onec.keeps_keys, id = False, new_id()
    driver = connect(onec, **WAYS_TO_LOOK["external id"])
    onec.mishap(CREATE, reply=reply)
    assert driver.write(ORDER, id, CONTENT).code == causes.ONEC_WRONG_REPLY.code
    (written,) = driver.write(ORDER, id, CONTENT, repeated=True).written
    assert [order["Ref_Key"] for order in onec.all(ORDERS)] == [written.id]


def test_a_reply_about_another_object_is_not_used(onec, driver):
    ours, other = onec.edit(ORDERS), onec.edit(ORDERS)
    onec.mishap(rf"{ORDERS}\(", reply=onec.get(ORDERS, other), times=2)
    assert driver.update(ORDER, ours, CONTENT).code == causes.ONEC_WRONG_REPLY.code
    with trouble(causes.ONEC_WRONG_REPLY):
        driver.system.read([(ORDER, ours)])
    assert onec.postings == []


def test_where_nothing_tells_the_message_is_in_doubt(onec, connect):
    onec.keeps_keys = False
    problem = retried(onec, connect, "reply")
    assert (problem.code, problem.kind) == (causes.ONEC_IN_DOUBT.code, Kind.REFUSAL)
    assert connect(onec).write(ORDER, problem.params["id"], CONTENT) == problem
    assert len(onec.all(ORDERS)) == 1


def test_several_matches_leave_it_in_doubt(onec, connect):
    onec.keeps_keys = False
    onec.edit(ORDERS, Комментарий=CONTENT["Комментарий"])
    problem = retried(onec, connect, "reply", **WAYS_TO_LOOK["natural key"])
    assert problem.code == causes.ONEC_IN_DOUBT.code


@pytest.mark.parametrize("way", WAYS_TO_LOOK)
def test_an_object_that_was_created_with_a_deletion_mark_is_not_made_again(onec, connect, way):
    onec.keeps_keys, id = False, new_id()
    onec.mishap(CREATE, lose="reply")
    for repeated in (False, True):
        outcome = connect(onec, **WAYS_TO_LOOK[way]).write(
            ORDER, id, CONTENT | {"Posted": False, "DeletionMark": True}, repeated=repeated
        )
    (order,) = onec.all(ORDERS)
    if way == "external id":
        assert outcome.written[0].id == order["Ref_Key"]
    else:
        assert outcome.code == causes.ONEC_IN_DOUBT.code


def test_a_gateways_timeout_counts_as_a_lost_reply_and_1cs_own_error_does_not(onec, driver):
    onec.keeps_keys, id = False, new_id()
    onec.refuse(CREATE, "Конфликт блокировок")
    onec.refuse(CREATE, "Gateway Timeout", status=504, form="page")
    codes = [driver.write(ORDER, id, CONTENT, repeated=True).code for _ in range(3)]
    assert codes == [causes.ONEC_LOCKED.code, "server_away", causes.ONEC_IN_DOUBT.code]


@pytest.mark.parametrize("keeps_keys", [True, False])
def test_a_crash_after_the_reply_makes_no_second_object(onec, connect, keeps_keys):
    onec.keeps_keys, id = keeps_keys, new_id()
    first = connect(onec).write(ORDER, id, CONTENT)
    assert connect(onec).write(ORDER, id, CONTENT) == first
    assert len(onec.all(ORDERS)) == 1


def test_an_object_whose_id_was_lost_is_held_back_until_the_id_map_has_it(onec, connect):
    onec.keeps_keys, id = False, new_id()
    settings = WAYS_TO_LOOK["external id"]
    onec.mishap(CREATE, lose="reply")
    connect(onec, **settings).write(ORDER, id, CONTENT)
    someone_elses = onec.edit(ORDERS)
    assert list(connect(onec, **settings).pull(ORDER)) == [someone_elses]

    driver = connect(onec, **settings)
    (written,) = driver.write(ORDER, id, CONTENT, repeated=True).written
    driver.store.objects.save(
        [KnownObject(ORDER, written.id, digest=codec.digest(written.content))]
    )
    reported = [it.content for _ in range(3) for it in driver.changes() if it.type == ORDER]
    assert set(reported) == {written.content}


def test_a_feed_made_while_1c_chooses_the_id_does_not_show_the_object(onec, driver):
    onec.keeps_keys, meanwhile = False, []
    onec.mishap(CREATE, after=lambda: meanwhile.extend(driver.changes()))
    onec.mishap("/Post", before=lambda: meanwhile.extend(driver.changes()))
    driver.write(ORDER, new_id(), CONTENT)
    assert (meanwhile, onec.count("Notify")) == ([], 1)


@pytest.mark.parametrize("lose", ["request", "reply"])
@pytest.mark.parametrize("date", ["2026-03-01T10:00:00", "2026-03-01"])
def test_a_new_document_is_posted_once_whatever_becomes_of_that_call(onec, tmp_path, lose, date):
    with OneCNode(tmp_path / "base", system=onec.settings()) as node:
        onec.mishap("/Post", lose=lose)
        node.receive(envelope("1", CONTENT | {"Date": date, "СуммаДокумента": 5}, type=ORDER))
        node.exchange()
        assert (node.states(), [posted for _, posted in onec.postings]) == (["done"], [True])
