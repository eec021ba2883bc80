"""Homes of other versions."""

import shutil
import subprocess
import sys
from contextlib import closing

import apsw
import pytest

from operator_app.core import codec
from operator_app.core.states import Queue
from operator_app.exchange.upkeep.purge import PurgeWorker
from operator_app.operations import backup, messages
from operator_app.operations.node import Node
from operator_app.store import migration, schema
from operator_app.store.schema import FORMAT
from tests.support.nodes import RealNode
from tests.support.stepped import SteppedNode, envelope
from tests.support.upkeep import refusal, run_chore
from tests.upkeep.fixture_home import FOLDER, TAKEN, contents

NEXT_STEP = ["CREATE TABLE later (id INTEGER PRIMARY KEY)"]
KILLED_HALFWAY = """
import os, sys
from operator_app.operations.node import Node
Node.open(sys.argv[1], lambda share: share and share > 0.5 and os._exit(9))
"""


@pytest.fixture(params=[1])
def released(request, tmp_path):
    """Each schema's fixture as a home, and what is in it."""
    name, home = f"schema-{request.param}", tmp_path / "shop"
    shutil.unpack_archive(FOLDER / f"{name}.zip", home)
    return home, codec.decode((FOLDER / f"{name}.json").read_bytes())


@pytest.fixture
def upgrade(monkeypatch):
    def to(step):
        monkeypatch.setattr(schema, "FORMAT", FORMAT + 1)
        monkeypatch.setitem(migration.AFTER, FORMAT, step)

    return to


def schema_of(home):
    """Each table's and index's make-up. A table that was not copied keeps its old spelling."""
    with Node.open(home) as node:
        rows, found = node.store.database.rows, {}
        for type, name, sql in rows("SELECT type, name, sql FROM sqlite_schema"):
            if type == "table":
                found[name] = (
                    rows("SELECT wr FROM pragma_table_list(?)", (name,)),
                    rows(
                        """SELECT name, type, "notnull" OR pk, dflt_value, pk, hidden
                        FROM pragma_table_xinfo(?)""",
                        (name,),
                    ),
                    rows(
                        """SELECT list.name, "unique", it.name, coll
                        FROM pragma_index_list(?) AS list, pragma_index_xinfo(list.name) AS it
                        WHERE origin != 'c' ORDER BY 1, seqno""",
                        (name,),
                    ),
                    "AUTOINCREMENT" in sql,
                )
            elif not name.startswith("record_key_"):
                found[name] = sql
    return found


def version_of(file):
    with closing(apsw.Connection(str(file))) as connection:
        return connection.pragma("user_version")


def edit(home, sql):
    """Leaves a released home as the released program would at some moment."""
    with closing(apsw.Connection(str(home / "exchange.db"))) as connection:
        connection.execute(sql).fetchall()


def test_a_released_home_opens_whole_and_goes_on_where_it_stopped(released):
    home, expected = released
    with SteppedNode(home) as node:
        node.store.database.check("integrity_check")
        assert contents(node) == expected
        count = len(node.messages())
        node.apply(TAKEN, envelope("absent", {}))
        assert len(node.messages()) == count + 1
        assert {("Item", "waits"), ("Item", "pending")} <= node.records().keys()
        assert [codec.decode(it)["subject"] for it in node.take_outbox()] == ["unsent", "changed"]
        run_chore(PurgeWorker(node.runtime))
        assert len(node.messages()) == count + 1


def test_a_migrated_schema_equals_a_fresh_one(released, tmp_path):
    assert schema_of(released[0]) == schema_of(tmp_path / "fresh")


def test_a_new_message_waits_behind_a_released_one_of_its_key(released):
    with SteppedNode(released[0]) as node:
        node.apply(envelope("other", {}, partitionkey="Item/waits"))
        assert ("Item", "other") not in node.records()
        node.apply(envelope("absent", {}))
        assert ("Item", "other") in node.records()


def test_what_a_killed_released_engine_held_and_what_was_just_registered_goes_on(released):
    home, _ = released
    edit(
        home,
        """INSERT INTO lock (id, run, thread, started) VALUES (77, 'run', 'inbox 1', 0);
        UPDATE message SET state = 'processing', lock = 77 WHERE subject = 'pending';
        INSERT INTO jotted VALUES ('Item', 'gone', 0, 1000), ('Item', 'gone', 1, 2000);
        UPDATE sqlite_sequence SET seq = 500 WHERE name = 'message'""",
    )
    with Node.open(home) as node:
        assert node.store.queues.counts()[Queue.INBOX]["processing"] == 1
    with SteppedNode(home) as node:
        change = messages.row(node.node, 501)  # the ids of purged messages are not given out again
        assert (change.subject, change.deleted, change.version) == ("gone", True, "2000")
        node.work()
        (held,) = [it.id for it in node.messages() if it.subject == "pending"]
        assert [step.state for step in messages.detail(node.node, held).history] == [
            "pending",
            "done",
        ]
        assert messages.row(node.node, 501).state == "done"


def test_a_migration_that_is_killed_leaves_the_home_whole_and_is_made_again(released):
    home, expected = released
    assert subprocess.run([sys.executable, "-c", KILLED_HALFWAY, home]).returncode == 9
    assert version_of(home / "exchange.db") == 1
    with SteppedNode(home) as node:
        assert contents(node) == expected


def test_a_command_tells_of_the_upgrade_once_and_keeps_its_output_clean(released):
    command = [sys.executable, "-m", "operator_app", "--home", released[0], "status", "--json"]
    first, second = (subprocess.run(command, capture_output=True, text=True) for _ in range(2))
    assert first.stderr.splitlines()[-1] == "Upgrading the home: 100%"
    assert codec.decode(first.stdout)["node"] == "shop"
    assert not second.stderr


def test_a_backup_is_made_before_a_migration_and_is_the_way_back(real, upgrade, monkeypatch):
    real.save(("Item", "1", {}))
    upgrade(NEXT_STEP)
    assert "later" in schema_of(real.path)
    (made,) = (real.path / "backups").iterdir()
    assert version_of(made) == FORMAT

    monkeypatch.undo()
    assert refusal(Node.open, real.path).code == "newer_home"
    backup.restore(real.path, made)
    assert "later" not in schema_of(real.path)
    assert real.records()


def test_a_migration_that_fails_leaves_the_home_as_it_was(real, upgrade, monkeypatch):
    before = schema_of(real.path)
    upgrade([*NEXT_STEP, "DROP TABLE absent"])
    with pytest.raises(apsw.SQLError):
        Node.open(real.path)
    monkeypatch.undo()
    assert schema_of(real.path) == before


def test_no_migration_runs_under_an_older_engine(real, upgrade):
    real.start()
    upgrade(NEXT_STEP)
    assert refusal(Node.open, real.path).code == "home_busy"


def test_a_newer_home_is_refused_and_left_untouched(tmp_path):
    with RealNode(tmp_path / "shop") as node:
        node.store.database.run("PRAGMA user_version = 1000")
    before = (node.path / "exchange.db").read_bytes()
    assert "Install the newer version" in node.run_until_idle(status=2).stderr
    assert (node.path / "exchange.db").read_bytes() == before
