"""What is purged, what never is, and clocks that lie."""

import pytest

from operator_app.connectors.commerceml import queue as exports
from operator_app.connectors.commerceml.export_store import Exports
from operator_app.connectors.commerceml.exports import Action
from operator_app.core.conflicts import Conflict, ConflictKind
from operator_app.core.states import Queue, State
from operator_app.exchange.upkeep.purge import PurgeWorker
from operator_app.store import purge
from tests.support.commerceml import catalog_file, products
from tests.support.stepped import envelope, reference
from tests.support.upkeep import DAY, run_chore


@pytest.fixture
def chore(stepped):
    run_chore(cycle := PurgeWorker(stepped.runtime))
    return cycle


def live(node, chore, days):
    for _ in range(days):
        node.clock.advance(DAY)
        run_chore(chore)


def subjects(node):
    return [message.subject for message in node.messages()]


def count(node, table):
    return node.store.database.value(f"SELECT count(*) FROM {table}")


def test_finished_work_goes_after_the_retention_with_its_bodies_and_lines(stepped, chore):
    stepped.apply(envelope("old", {"n": 1}))
    stepped.save("Item", "own", {"n": 2})
    stepped.take_outbox()
    live(stepped, chore, 10)
    stepped.apply(envelope("young", {"n": 3}))
    live(stepped, chore, 19)
    assert subjects(stepped) == ["old", "young"]
    live(stepped, chore, 3)
    assert subjects(stepped) == ["young"]
    left = {table: count(stepped, table) for table in ("message", "body", "attempt", "minute")}
    assert left == {"message": 1, "body": 1, "attempt": 0, "minute": 1}
    assert count(stepped, "journal") == 0
    assert stepped.store.queues.counts()[Queue.INBOX][State.DONE] == 1
    assert len(stepped.records()) == 3


def test_failed_and_waiting_messages_are_never_purged(stepped, chore):
    stepped.apply(b"unreadable", envelope("waits", {"for": reference("Item", "absent")}))
    stepped.receive(envelope("pending", {}))
    live(stepped, chore, 100)
    assert stepped.states() == ["failed", "postponed", "pending"]


def test_a_message_ages_from_its_end_not_from_its_arrival(stepped, chore):
    stepped.receive(envelope("late", {}))
    live(stepped, chore, 40)
    stepped.work()
    live(stepped, chore, 2)
    assert stepped.states() == ["done"]


def test_a_repeat_of_a_purged_message_is_still_known(stepped, chore):
    message = envelope("1", {"n": 1})
    stepped.apply(message)
    live(stepped, chore, 32)
    stepped.apply(message)
    assert stepped.messages() == []


@pytest.mark.parametrize("restarted", [False, True])
def test_a_clock_set_years_ahead_purges_nothing_young(stepped, chore, restarted):
    stepped.apply(envelope("young", {}))
    stepped.clock.wall += 1000 * DAY
    chore = PurgeWorker(stepped.runtime) if restarted else chore
    live(stepped, chore, 25)
    assert subjects(stepped) == ["young"]
    live(stepped, chore, 7)
    assert subjects(stepped) == []


def test_what_was_stamped_by_a_clock_years_behind_is_not_taken_for_old(stepped, chore):
    stepped.clock.wall -= 9000 * DAY
    stepped.apply(envelope("young", {}))
    live(stepped, chore, 1)
    stepped.clock.wall += 9000 * DAY
    live(stepped, chore, 20)
    assert subjects(stepped) == ["young"]


def test_a_clock_that_swings_by_a_day_ages_nothing(stepped, chore):
    stepped.configure(upkeep={"keep_days": 1})
    stepped.apply(envelope("young", {}))
    for jump in [DAY, -DAY] * 30 + [DAY]:
        stepped.clock.wall += jump
        run_chore(PurgeWorker(stepped.runtime))
    assert subjects(stepped) == ["young"]


def test_a_home_that_runs_for_a_moment_each_day_is_purged_in_time(stepped, chore):
    stepped.apply(envelope("old", {}))
    for _ in range(32):
        stepped.clock.wall += DAY
        run_chore(PurgeWorker(stepped.runtime))
    assert subjects(stepped) == []


def test_purging_goes_in_batches_and_past_what_has_to_stay(stepped, chore, monkeypatch):
    monkeypatch.setattr(purge, "ROWS", 10)
    stepped.apply(*(f"unreadable {n}".encode() for n in range(15)))
    stepped.apply(*(envelope(str(n), {}) for n in range(40)))
    stepped.clock.advance(31 * DAY)
    sizes = [count(stepped, "message")]
    while chore.step() < 1:
        sizes.append(count(stepped, "message"))
    assert sorted(set(sizes)) == [15, 20, 30, 40, 50, 55]


def test_a_finished_export_goes_with_its_files_and_a_waiting_one_stays(stepped, chore, tmp_path):
    for name in ("dropped.xml", "pending.xml"):
        (tmp_path / name).write_bytes(catalog_file(products([1])))
    dropped = exports.add(stepped.store, [tmp_path / "dropped.xml"])
    pending = exports.add(stepped.store, [tmp_path / "pending.xml"])
    exports.act(stepped.store, dropped.id, Action.DROP)
    live(stepped, chore, 32)
    assert [export.id for export in Exports(stepped.store).newest()] == [pending.id]
    assert len(list((stepped.store.home.path / "exports" / "packets").iterdir())) == 1


def test_under_steady_load_only_the_idempotency_keys_grow(stepped):
    stepped.configure(upkeep={"keep_days": 3})
    chore, sizes = PurgeWorker(stepped.runtime), []
    for day in range(24):
        stepped.apply(*(envelope(str(n), {"text": f"{day:1000}"}) for n in range(100)))
        live(stepped, chore, 1)
        sizes.append(stepped.store.database.size())
    assert (sizes[23] - sizes[7]) / (16 * 100) < 100  # bytes a message, of over 1,000


def test_a_deleted_objects_base_goes_with_its_last_message(stepped, chore):
    for id in ("kept", "deleted"):
        stepped.save("Item", id, {"n": 1})
    stepped.take_outbox()
    stepped.apply(envelope("deleted", deleted=True, aliases='[["shop","Item","deleted"]]'))
    stepped.store.bases.write({1: b"{}"})
    assert count(stepped, "base") == 2
    live(stepped, chore, 29)
    assert count(stepped, "base") == 2
    live(stepped, chore, 3)
    assert stepped.store.bases.read([1, 2]).keys() == {1}


def test_a_settled_conflict_goes_and_an_open_one_stays(stepped, chore):
    stepped.apply(envelope("1", {}))
    for field in ("settled", "open"):
        values = {"ours": b"1", "theirs": b"2", "ours_is_kept": True, "their_version": "1"}
        conflict = Conflict(
            kind=ConflictKind.BOTH_EDITED,
            field=field,
            other_node="erp",
            token=field.encode(),
            **values,
        )
        stepped.store.conflicts.add(1, "Item", conflict)
    stepped.store.conflicts.settle([1])
    live(stepped, chore, 32)
    assert stepped.store.database.rows("SELECT field FROM conflict") == [("open",)]


def test_a_message_that_goes_through_at_its_next_try_waits_no_more(stepped):
    stepped.apply(envelope("1", {"for": reference("Item", "absent")}))
    stepped.configure(types={"Item": {"drop": ["for"]}})
    stepped.clock.advance(DAY)
    stepped.work()
    assert (stepped.states(), count(stepped, "wait")) == (["done"], 0)


def test_the_index_of_a_natural_key_goes_once_nothing_searches_by_it(stepped, chore):
    indexes = "sqlite_schema WHERE name GLOB 'record_key_*'"
    stepped.configure(types={"Item": {"natural_key": ["sku"]}, "Part": {"natural_key": ["sku"]}})
    stepped.apply(envelope("1", {"sku": "a"}), envelope("1", {"sku": "a"}, type="Part"))
    live(stepped, chore, 20)
    stepped.apply(envelope("2", {"sku": "b"}))
    assert count(stepped, indexes) == 2
    live(stepped, chore, 12)
    assert count(stepped, indexes) == 1
    stepped.apply(envelope("3", {"sku": "a"}, type="Part", source="other"))
    assert (count(stepped, indexes), len(stepped.records())) == (2, 3)
