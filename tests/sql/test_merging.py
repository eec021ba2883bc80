"""A message changes only what was edited, and a user's edit beside it is kept and sent."""

import random
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from operator_app.connectors.sql import row_locks
from operator_app.connectors.sql.own_tables import OwnTables
from operator_app.core import codec
from operator_app.core.system import Done, Job, Write
from operator_app.exchange.outbound.pulling import PullWorker
from operator_app.exchange.workers.group import Group
from operator_app.store import binding
from operator_app.store.repairs import Repair
from tests.support.shop import TABLES, new_id, only_postgres, pull, read, ref, save, write
from tests.support.stepped import SteppedNode, envelope
from tests.support.waiting import until

THINGS = {"Thing": {"table": "things"}}
WAITING = """SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND wait_event_type = 'Lock' AND query LIKE '%KEY UPDATE%'"""


@pytest.fixture
def node(tmp_path, shop):
    shop.add_triggers()
    with SteppedNode(tmp_path / "shop", system=shop.settings()) as node:
        yield node


@pytest.fixture
def things(twins):
    twins.create("CREATE TABLE things (id text PRIMARY KEY, price integer, note text)", THINGS)
    twins.source.run("INSERT INTO things VALUES ('1', 100, 'old'), ('2', 100, 'old')")
    twins.exchange()
    for node in (twins.sender, twins.receiver):
        node.clock.advance(86400)
    return twins


def sent(node):
    PullWorker(node.runtime, 1).step()
    return node.take_outbox()


def backdate(shop, seconds):
    shop.run(f"UPDATE exchange_changes SET edited = edited - {seconds * 1000}")


@only_postgres
def test_a_users_open_transaction_is_waited_for_kept_and_sent(things):
    things.source.run("UPDATE things SET price = 110 WHERE id = '1'")
    envelopes = things.sent()

    def commit_when_waited_for():
        until(lambda: things.target.column(WAITING) == [1])
        user.execute("COMMIT")

    with things.target.connect() as user, ThreadPoolExecutor(1) as thread:
        user.execute("BEGIN; UPDATE things SET note = 'theirs' WHERE id = '1'")
        committing = thread.submit(commit_when_waited_for)
        things.deliver(envelopes)
        committing.result()
    things.sender.apply(*sent(things.receiver))

    things.assert_equal("SELECT * FROM things ORDER BY id")
    assert things.source.rows("SELECT * FROM things WHERE id = '1'") == [("1", 110, "theirs")]


@only_postgres
@pytest.mark.parametrize(
    "edit", ["orders SET currency = 'x' WHERE id = 2", "order_lines SET quantity = 5 WHERE id = 2"]
)
def test_a_row_that_stays_locked_holds_up_only_its_own_message(node, shop, monkeypatch, edit):
    monkeypatch.setattr(row_locks, "WAIT", 0.05)

    def orders(number):
        data = {"Number": number, "Lines": [{"Quantity": 1}]}
        return [envelope(f"o{n}", data, type="Order") for n in range(4)]

    node.apply(*orders("first"))
    with shop.connect() as user:
        user.execute(f"BEGIN; UPDATE {edit}")
        node.apply(*orders("second"))

        assert node.states()[4:] == ["done", "pending", "done", "done"]
        assert (node.messages()[5].problem.code, node.messages()[5].attempts) == (
            "sql_row_locked",
            0,
        )
    node.clock.advance(5)
    node.work()

    assert shop.column("SELECT DISTINCT number FROM orders") == ["second"]


@only_postgres
def test_a_change_that_commits_during_our_write_is_no_echo(shop, monkeypatch):
    shop.add_triggers()
    system = shop.system()
    id = save(system, "Order", new_id(), {})
    record = OwnTables.record

    def add_a_line_and_record(*args):
        shop.run(f"INSERT INTO order_lines (order_id) VALUES ({id})")
        record(*args)

    monkeypatch.setattr(OwnTables, "record", add_a_line_and_record)
    save(system, "Order", id, {"Number": "1"})

    assert shop.column("SELECT count(*) FROM exchange_changes") == [1]
    assert pull(system) == [("Order", id, False)]


@pytest.mark.parametrize("is_pulled", [False, True])
@pytest.mark.parametrize(("age_here", "price"), [(60, 120), (7200, 110)])
def test_the_later_edit_wins_whenever_it_is_pulled(things, is_pulled, age_here, price):
    things.source.run("UPDATE things SET price = 110 WHERE id = '1'")
    backdate(things.source, 3600)
    things.target.run("UPDATE things SET price = 120 WHERE id = '1'")
    backdate(things.target, age_here)

    theirs, ours = things.sent(), sent(things.receiver) if is_pulled else []
    things.deliver(theirs)
    things.sender.apply(*ours, *sent(things.receiver))

    for shop in (things.source, things.target):
        assert shop.column("SELECT price FROM things WHERE id = '1'") == [price]


def test_a_write_that_the_home_missed_is_no_local_edit(things, monkeypatch):
    things.source.run("UPDATE things SET price = 110 WHERE id = '1'")
    things.receiver.receive(*things.sent())
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Group, "commit", lambda group: sys.exit())
        things.receiver.work()
    things.receiver.restart()
    things.receiver.clock.advance(3600)
    assert sent(things.receiver) == []

    things.source.run("UPDATE things SET price = 120 WHERE id = '1'")
    things.exchange()

    things.assert_equal("SELECT * FROM things ORDER BY id")


def test_no_reference_is_awaited_for_a_field_that_is_skipped(node, shop):
    node.configure(system=shop.settings({"Order": TABLES["Order"] | {"skip_other_fields": True}}))
    absent = ref("Order", "never")
    order = {"Number": "1", "Parent": absent, "Lines": [{"Quantity": 1, "Source": absent}]}

    node.apply(
        envelope("o1", order, type="Order"),
        envelope("o2", {"Номер": "2", "DeletionMark": False}, type="Order"),
        envelope("o3", {"Lines": [{"Количество": 1}]}, type="Order"),
    )

    problems = [message.problem and message.problem.code for message in node.messages()]
    assert problems == [None, "sql_no_field_fits", "sql_no_field_fits"]


def test_a_message_that_changes_nothing_writes_nothing(node, shop):
    order = {"Number": "1", "Lines": [{"Quantity": 1}]}
    node.apply(envelope("o", order, type="Order"))
    for table in ("orders", "order_lines"):
        shop.run(
            f"CREATE TRIGGER {table}_ BEFORE UPDATE ON {table} BEGIN SELECT RAISE(ABORT, 'no'); END"
            if shop.kind == "sqlite"
            else f"ALTER TABLE {table} ADD CHECK (false) NOT VALID"
        )

    node.apply(envelope("o", order | {"Gift": None}, type="Order"))
    save(node.runtime.system(), "Order", "1", {})

    assert node.states() == ["done", "done"]


def test_the_deletion_mark_of_1c_sets_and_clears_the_column_that_marks(node, shop):
    steps = [("1", False), ("1", True), ("2", True), ("2", False), ("3", False)]
    for version, (number, mark) in enumerate(steps, 1):
        data = {"Number": number, "DeletionMark": mark}
        node.apply(envelope("o", data, type="Order", version=str(version)))

        assert shop.rows("SELECT number, is_deleted FROM orders") == [(number, mark)]
        assert sent(node) == []
    assert node.states() == ["done"] * len(steps)


def test_lines_that_a_message_continues_keep_their_rows(node, shop):
    tea, jam = (save(node.runtime.system(), "Product", new_id(), {"Name": n}) for n in "ab")

    def order(*lines):
        rows = [{"Product": ref("Product", id), "Quantity": count} for id, count in lines]
        return envelope("o", {"Lines": rows}, type="Order")

    node.apply(order((tea, 1), (jam, 1)))
    shop.run("UPDATE order_lines SET packed_by = 'Ann' WHERE id = 2")
    node.apply(order((jam, 2), (tea, 3)))

    rows = "SELECT id, CAST(quantity AS text), packed_by FROM order_lines ORDER BY id"
    assert shop.rows(rows) == [(2, "2", "Ann"), (3, "3", None)]


@pytest.mark.parametrize(
    ("keys", "position"),
    [
        ("id {counter}, place integer, UNIQUE (thing, place)", "place"),
        ("id integer, place integer CHECK (place > 0), PRIMARY KEY (thing, place)", "place"),
        ("id integer, place integer", "place"),
        ("id {counter}", ""),
    ],
)
def test_any_edit_of_a_list_keeps_the_unmapped_columns_of_its_lines(shop, keys, position):
    shop.run(f"""CREATE TABLE things (id text PRIMARY KEY);
        CREATE TABLE parts (thing text, n integer, code text UNIQUE, mine text, {keys})""")
    lines = {"table": "parts", "parent": "thing", "position": position}
    lines["columns"] = {"n": "n", "code": "code"}
    system = shop.system({"Thing": {"table": "things", "lines": {"Parts": lines}}})
    save(system, "Thing", "other", {"Parts": [{"n": 0, "code": "other"}]})
    stored = f"SELECT id, mine, code FROM parts WHERE thing = 't' ORDER BY {position or 'id'}"
    rng, before = random.Random(keys), []

    for round in range(25):
        places = rng.sample([*range(len(before)), None, None], rng.randint(0, len(before) + 2))
        codes = [f"{round}-{n}" if p is None else before[p][2] for n, p in enumerate(places)]
        if round % 5 == 4:
            rng.shuffle(codes)
        parts = [{"n": round, "code": code} for code in codes]
        content = codec.encode({"Parts": parts})
        job = Job(new_id(), [Write("Thing", "t", content, False, kept_rows={"Parts": places})])

        assert [type(outcome) for outcome in write(system, job)] == [Done]

        assert read(system, "Thing", "t") == {"Parts": parts}
        after = shop.rows(stored)
        assert [row[1] for row in after] == [p if p is None else before[p][1] for p in places]
        if position and round % 5 != 4:
            assert all(row[0] == before[p][0] for row, p in zip(after, places, strict=True) if p)
        shop.run("UPDATE parts SET mine = code WHERE mine IS NULL")
        before = shop.rows(stored)
    assert read(system, "Thing", "other") == {"Parts": [{"n": 0, "code": "other"}]}


def test_a_return_to_earlier_data_under_one_envelope_id_is_written(things):
    for price in (5, 0, 5, 0, 5):
        things.receiver.apply(envelope("9", {"price": price}, type="Thing", id="reused"))
        assert things.target.column("SELECT price FROM things WHERE id = '9'") == [price]


@pytest.mark.parametrize("is_purged", [False, True], ids=["edited before", "edited after"])
def test_the_first_edit_after_an_upgrade_changes_only_what_was_edited(things, is_purged):
    sender, receiver = nodes = things.sender, things.receiver
    for node in nodes:  # format 1 had none of these
        node.store.database.run("DELETE FROM base")
        node.store.database.run("UPDATE object SET field_versions = NULL")
        binding.update(node.store, address=None)
        node.restart()
        if is_purged:
            node.store.database.run("DELETE FROM body")
            assert sent(node) == []
    things.source.run("UPDATE things SET price = 110 WHERE id = '1'")
    things.target.run("UPDATE things SET note = 'new' WHERE id = '1'")
    there, back = sent(sender), sent(receiver)
    receiver.apply(*there)
    sender.apply(*back)
    for shop in (things.source, things.target):
        assert shop.rows("SELECT price, note FROM things WHERE id = '1'") == [(110, "new")]
    assert sender.store.conflicts.open() == receiver.store.conflicts.open() == []


def test_an_object_leaves_its_filter_though_a_message_meets_that_edit(things):
    sender, receiver = things.sender, things.receiver
    sender.configure(types={"Thing": {"send_if": "price > 0", "drop": ["price"]}})
    things.target.run("UPDATE things SET note = 'new' WHERE id = '1'")
    things.source.run("UPDATE things SET price = 0 WHERE id = '1'")
    sender.apply(*sent(receiver))
    things.exchange()
    assert things.target.column("SELECT id FROM things") == ["2"]


def test_a_repair_does_not_come_back_through_a_table_of_values(things):
    sender, receiver = things.sender, things.receiver
    receiver.configure(types={"Thing": {"values": {"note": {"open": ["paid", "shipped"]}}}})
    things.source.run("UPDATE things SET note = 'shipped' WHERE id = '1'")
    things.exchange()
    receiver.clock.advance(100)  # so that the damage, once noticed, is later than the repair
    things.target.run("UPDATE things SET note = '' WHERE id = '1'; DELETE FROM exchange_changes")
    sender.clock.advance(1)
    sender.store.repairs.add(
        {sender.store.objects.find([("Thing", "1")])["Thing", "1"].row: Repair(["note"])}
    )
    sender.send_again("Thing", "1")
    things.exchange()
    sender.apply(*sent(receiver))
    assert things.target.column("SELECT note FROM things WHERE id = '1'") == ["open"]
    assert things.source.column("SELECT note FROM things WHERE id = '1'") == ["shipped"]
