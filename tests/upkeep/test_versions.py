"""Homes of other versions."""

import shutil
from contextlib import closing

import apsw
import pytest

from operator_app import store as store_package
from operator_app.core import codec
from operator_app.exchange.upkeep.purge import PurgeWorker
from operator_app.operations import backup
from operator_app.operations.node import Node
from operator_app.store.migrations import MIGRATIONS
from tests.support.nodes import RealNode
from tests.support.stepped import SteppedNode, envelope
from tests.support.upkeep import refusal, run_chore
from tests.upkeep.fixture_home import FOLDER, TAKEN, contents

NEXT_STEP = ["CREATE TABLE later (id INTEGER PRIMARY KEY)"]


@pytest.fixture(params=[1])
def released(request, tmp_path):
    """Each schema's fixture as a home, and what is in it."""
    name, home = f"schema-{request.param}", tmp_path / "shop"
    shutil.unpack_archive(FOLDER / f"{name}.zip", home)
    return home, codec.decode((FOLDER / f"{name}.json").read_bytes())


@pytest.fixture
def upgrade(monkeypatch):
    return lambda step: monkeypatch.setattr(store_package, "MIGRATIONS", [*MIGRATIONS, step])


def schema_of(home):
    with Node.open(home) as node:
        rows = node.store.database.rows(
            "SELECT name, sql FROM sqlite_schema WHERE name NOT LIKE 'record_key_%'"
        )
    return {name: sql and " ".join(sql.split()) for name, sql in rows}


def version_of(file):
    with closing(apsw.Connection(str(file))) as connection:
        return connection.pragma("user_version")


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


def test_a_backup_is_made_before_a_migration_and_is_the_way_back(real, upgrade, monkeypatch):
    real.save(("Item", "1", {}))
    upgrade(NEXT_STEP)
    assert "later" in schema_of(real.path)
    (made,) = (real.path / "backups").iterdir()
    assert version_of(made) == len(MIGRATIONS)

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
