"""Users' code may open our SQLite files through any library, and nothing is lost."""

import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import pytest

from operator_app.api import Exchange
from operator_app.core.problems import Trouble
from operator_app.host.text import open_text
from operator_app.store import backups
from tests.support.nodes import RealNode
from tests.support.shop import new_id, only_sqlite, shop  # noqa: F401
from tests.support.stepped import SteppedNode, envelope

OPENERS = {
    "sqlite3": "sqlite3.connect(path, isolation_level=None, timeout=30)",
    "peewee": "peewee.SqliteDatabase(path, timeout=30).connection()",
    "apsw": "playhouse.apsw_ext.APSWDatabase(path, timeout=30).connection()",
}
IMPORTS = "import sqlite3, peewee, playhouse.apsw_ext\nfrom contextlib import closing\n"
with_each_library = pytest.mark.parametrize("opener", OPENERS.values(), ids=OPENERS)


def python(source, *arguments):
    """Runs a program in a process of its own, and returns what it printed."""
    command = [sys.executable, "-c", source, *map(str, arguments)]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.strip()


def can_be_written_from_outside(path):
    attempt = """import sqlite3, sys
try:
    sqlite3.connect(sys.argv[1], timeout=0).execute("BEGIN IMMEDIATE")
except sqlite3.OperationalError as error:
    print(error)"""
    return python(attempt, path) != "database is locked"


@only_sqlite
@with_each_library
def test_a_handler_that_reads_the_systems_file_loses_no_row(tmp_path, shop, opener):  # noqa: F811
    shop.run("PRAGMA journal_mode = wal")
    shop.connection.close()  # the application is not running
    with RealNode(tmp_path / "node", system=shop.settings()) as node:
        node.use_handlers(f"""{IMPORTS}
from operator_app.api import inbound
path = {str(tmp_path / "shop.db")!r}

@inbound("Product")
def take(message, context):
    with closing({opener}) as own:
        own.execute("SELECT count(*) FROM products").fetchall()
    context.save(message.data)
""")
        node.receive(*(envelope(new_id(), {"Name": str(n)}, type="Product") for n in range(50)))
        node.run_until_idle()
        assert node.counts("inbox") == {"done": 50}
    shop.connection = shop.connect()
    assert shop.column("SELECT count(*) FROM products") == [50]


@with_each_library
def test_a_program_that_reads_and_writes_the_homes_file_loses_no_record(tmp_path, opener):
    program = f"""{IMPORTS}
import os, sys
from operator_app.api import Exchange
path = sys.argv[1] + "/exchange.db"
exchange = Exchange(sys.argv[1])
for n in range(20):
    exchange.save("Item", str(n), {{"n": n}})
    with closing({opener}) as own:
        own.execute("CREATE TABLE IF NOT EXISTS mine (n)")
        own.execute("INSERT INTO mine VALUES (?)", (n,))
os._exit(0)"""
    python(program, tmp_path)

    with Exchange(tmp_path) as exchange:
        assert [exchange.read("Item", n) for n in range(20)] == [{"n": n} for n in range(20)]
    with closing(sqlite3.connect(tmp_path / "exchange.db")) as own:
        assert own.execute("SELECT count(*) FROM mine").fetchall() == [(20,)]


def test_our_transaction_keeps_sqlite3_out_and_outlasts_its_close(tmp_path):
    with SteppedNode(tmp_path / "shop") as node, node.store.write():
        path = node.store.home.database
        own = sqlite3.connect(path, timeout=0)
        with closing(own), pytest.raises(sqlite3.OperationalError, match="locked"):
            own.execute("BEGIN IMMEDIATE")
        assert not can_be_written_from_outside(path)


@only_sqlite
@pytest.mark.parametrize("mistake", ["import it", "back up to it"])
def test_naming_a_database_in_use_by_mistake_leaves_its_locks(tmp_path, shop, mistake):  # noqa: F811
    path = Path(shop.connection.filename)
    shop.run("BEGIN IMMEDIATE")
    with SteppedNode(tmp_path / "node") as node, suppress(Trouble):
        if mistake == "import it":
            with open_text(path, None) as file:
                file.read()
        else:
            backups.write(node.store.database, path, 0.0)
    assert not can_be_written_from_outside(path)


@pytest.mark.skipif(sys.platform == "win32", reason="locks belong to a handle there")
def test_a_sqlite3_too_old_to_share_is_refused_only_while_we_have_the_file(tmp_path):
    program = """import sqlite3, sys
sqlite3.sqlite_version_info = (3, 22, 0)
from operator_app.api import Exchange
path = sys.argv[1] + "/exchange.db"
with Exchange(sys.argv[1]):
    try:
        sqlite3.connect(path)
    except RuntimeError as error:
        print(error)
sqlite3.connect(path).close()
Exchange(sys.argv[1]).close()"""
    assert "sqlite3 cannot safely open" in python(program, tmp_path)
