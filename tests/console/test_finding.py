import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from operator_app.core import codec
from operator_app.core.filters import Filter
from operator_app.core.listed import Link
from operator_app.core.problems import Trouble
from operator_app.core.states import Queue, State
from operator_app.operations import bulk, ids, messages
from operator_app.store import search
from operator_app.store.locks import Owner
from operator_app.store.messages import NewMessage
from tests.support.console import PICKY
from tests.support.stepped import envelope, reference

GUID = "c04853c5-3689-11f1-926c-0800270bc6cb"


def subjects(shop, **conditions):
    return [row.subject for row in messages.everything(shop.node, Filter(**conditions))]


def test_every_combination_of_conditions_finds_what_a_plain_look_finds(shop, monkeypatch):
    monkeypatch.setattr(search, "STRETCH", 7)
    monkeypatch.setattr(search, "STRETCH_WITH_BODIES", 7)
    states = [State.DONE, State.FAILED, State.PENDING, State.DISCARDED, State.DONE]
    for n in range(120):
        shop.clock.advance(1)
        queue = [*Queue][n % 3]
        channel = "" if queue is Queue.CHANGES else f"channel {n % 2}"
        new = NewMessage(queue=queue, channel=channel, type=f"T{n % 7}", subject=f"s{n}")
        new.state, new.body = states[n % 5], b"even" if n % 4 else b"odd"
        shop.store.queues.add([new])
    rows, now = messages.rows(shop.node, range(120, 0, -1)), shop.clock.now()

    @settings(max_examples=150)
    @given(
        st.builds(
            Filter,
            queue=st.none() | st.sampled_from(Queue),
            states=st.frozensets(st.sampled_from(State)),
            channel=st.sampled_from(["", "channel 1", "gone"]),
            type=st.sampled_from(["", "T3"]),
            since=st.sampled_from([None, now - 90]),
            until=st.sampled_from([None, now - 20]),
            search=st.sampled_from(["", "ODD"]),
            ids=st.sampled_from([(), (), (1, 5, 6, 77, 999)]),
        )
    )
    def check(filter):
        expected = [
            row
            for row in rows
            if filter.queue in (None, row.queue)
            and row.state in (filter.states or State)
            and filter.channel in ("", row.channel)
            and filter.type in ("", row.type)
            and (filter.since or 0) <= row.created < (filter.until or now + 1)
            and (not filter.search or row.size == 3)
            and row.id in (filter.ids or [row.id])
        ]
        assert [*messages.everything(shop.node, filter)] == expected

    check()


@pytest.mark.parametrize("words", ['ооо "ЁЛОЧКА"', "ёлоч", "Ёлочка"])
def test_russian_is_found_in_any_case_and_however_json_spelt_it(shop, words):
    plain = envelope("plain", {"name": 'ООО "Ёлочка"'})
    escaped = json.dumps(json.loads(envelope("escaped", {"name": 'ООО "Ёлочка"'}))).encode()
    shop.apply(plain, escaped, envelope("other", {"name": "Берёзка"}))
    assert subjects(shop, search=words) == ["escaped", "plain"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text('aZяЁ*?[]^-%_"\\/\n😀é1', min_size=1, max_size=6).filter(str.strip), st.booleans())
def test_any_text_is_found_as_itself_and_never_as_a_pattern(shop, text, ascii):
    bodies = [json.dumps(f"<{text}>", ensure_ascii=ascii).encode(), b"<qqqqqq>"]
    added = shop.store.queues.add(
        [NewMessage(queue=Queue.INBOX, type="", subject="", body=body) for body in bodies]
    )
    filter = Filter(ids=tuple(added), search=f"<{text.swapcase()}>")
    assert [row.id for row in messages.everything(shop.node, filter)] == [added[0]]


def test_an_equal_id_comes_first_then_a_whole_number_then_any_mention(shop):
    shop.apply(
        envelope("1042", {}, id="a"),
        envelope("padded", {"Number": "ТД00-001042"}, id="b"),
        envelope("price", {"Price": 310425}, id="c"),
        envelope("guid", {"Ref": "c04853c5-1042-11f1-926c-0800270bc6cb"}, id="d"),
        envelope("none", {}, id="e"),
    )
    assert subjects(shop, search="1042") == ["1042", "padded", "guid", "price"]
    assert subjects(shop, search="#3") == ["price"]


def test_an_objects_id_at_any_node_finds_its_messages_both_ways(shop):
    shop.save("Item", "local-7", {"n": 1})
    shop.work()
    ids.link(shop.node, Link("erp", "Item", GUID, "Item", "local-7"))
    shop.apply(envelope(GUID, {"n": 2}), envelope("other", {}))
    for id in (GUID.upper(), "local-7"):
        assert subjects(shop, search=id) == [GUID, "local-7", "local-7"]


def test_an_error_is_found_by_its_title_as_the_operator_reads_it(shop):
    shop.use_handlers(PICKY)
    shop.apply(envelope("a", {"refused": "Нет склада"}, type="Order"), envelope("b", {}))
    russian = {"{type} was refused: {reason}": "{type} отклонён: {reason}"}
    assert subjects(shop, search="order was refused: нет") == ["a"]
    assert subjects(shop, search="ОТКЛОНЁН") == []
    assert subjects(shop, search="ОТКЛОНЁН", translate=lambda t: russian.get(t, t)) == ["a"]


def test_a_search_past_the_limit_is_refused(shop):
    assert subjects(shop, search="я" * 1024) == []
    with pytest.raises(Trouble, match="longer than 1024"):
        subjects(shop, search="я" * 1025)


def test_a_message_says_what_blocks_it_and_what_it_waits_for(shop):
    shop.use_handlers(PICKY)
    shop.apply(
        envelope("a", {"refused": "no"}, type="Order"),
        envelope("a", {}, type="Order"),
        envelope("b", {"Наименование": "Чай", "order": reference("Order", "a")}),
    )
    failed, blocked, waiting = (messages.detail(shop.node, id) for id in (1, 2, 3))
    assert (failed.blocked_by, failed.blocks) == (None, 1)
    assert [step.problem.title() for step in failed.history] == ["Order was refused: no"]
    assert blocked.blocked_by == failed.row
    assert waiting.awaited == Link("erp", "Order", "a", "Order", "")
    assert (waiting.brought_by, waiting.row.name) == (failed.row, "Чай")


def test_an_export_holds_every_match_with_its_exact_body(shop, tmp_path):
    bodies = [envelope("a", {"price": 1}), b"\xff not JSON"]
    shop.apply(*bodies)
    assert bulk.export(shop.node, Filter(), tmp_path / "all.jsonl").count == 2
    first, second = map(codec.decode, (tmp_path / "all.jsonl").read_bytes().splitlines())
    assert (first["body"].encode(), second["body_base64"]) == (bodies[0], "/yBub3QgSlNPTg==")
    assert second["error"].startswith("The message cannot be read")


def test_a_cancelled_export_leaves_no_file(shop, tmp_path):
    shop.apply(envelope("a", {}))
    folder = tmp_path / "out"
    folder.mkdir()
    assert bulk.export(shop.node, Filter(), folder / "a", lambda _, total: not total).cancelled
    assert not [*folder.iterdir()]


def test_an_order_with_that_number_comes_before_the_message_with_it(shop):
    shop.apply(
        envelope("order", {"Number": "ТД00-000002"}, id="a"),
        envelope("second", {}, id="b"),
        envelope("price", {"Price": 125}, id="c"),
    )
    assert subjects(shop, search="2") == ["order", "second", "price"]


def test_a_claimed_message_is_found_as_processing_and_not_as_pending(shop):
    shop.receive(envelope("a", {}), envelope("b", {}))
    shop.store.claims.claim(Queue.INBOX, Owner("run", "thread"), 1)
    assert subjects(shop, states=frozenset({State.PROCESSING})) == ["a"]
    assert subjects(shop, states=frozenset({State.PENDING})) == ["b"]
    assert [row.state for row in messages.rows(shop.node, [1, 2])] == ["processing", "pending"]


def test_a_plain_success_has_no_row_and_is_in_the_history_all_the_same(shop):
    def history():
        return [(step.state, step.at - start) for step in messages.detail(shop.node, 1).history]

    start = shop.clock.now()
    shop.apply(envelope("a", {}))
    assert shop.store.database.value("SELECT count(*) FROM attempt") == 0
    assert history() == [("done", 0)]
    shop.clock.advance(5)
    shop.store.moves.apply_again([1])
    shop.work()
    assert history() == [("done", 0), ("pending", 5), ("done", 5)]
