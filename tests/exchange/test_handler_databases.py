"""A transaction that a handler leaves open in its own database does not outlive its message."""

import gc
import sqlite3
from contextlib import closing

import psutil
import pytest

from tests.support.stepped import envelope

HANDLER = """
import sqlite3, threading
import peewee
from peewee import Model
from operator_app.api import inbound

path = {path!r}
mine = threading.local()

class Databases:
    own = peewee.SqliteDatabase(path)

def kept_by_the_thread():
    mine.db = getattr(mine, "db", None) or sqlite3.connect(path)
    return mine.db

def through_peewee():
    Databases.own.begin()
    return Databases.own.connection()

def new_each_time():
    return sqlite3.connect(path)

shared = []
def for_all_threads():
    shared[:] = shared or [sqlite3.connect(path, check_same_thread=False)]
    return shared[0]

@inbound("Item")
def add(message, context):
    db = {connect}()
    db.execute("INSERT INTO log VALUES (?)", (message.subject,))
    if message.subject == "raises":
        raise ValueError("before the commit")
    if message.subject != "careless":
        db.commit()
"""


@pytest.fixture
def log(tmp_path):
    with closing(sqlite3.connect(tmp_path / "log.db")) as connection:
        connection.execute("CREATE TABLE log (subject)")
        yield lambda: [subject for (subject,) in connection.execute("SELECT * FROM log")]


def use(shop, tmp_path, connect):
    shop.use_handlers(HANDLER.format(path=str(tmp_path / "log.db"), connect=connect))


@pytest.mark.parametrize("connect", ["kept_by_the_thread", "through_peewee", "new_each_time"])
def test_it_is_rolled_back_and_the_message_says_so(shop, tmp_path, log, connect):
    use(shop, tmp_path, connect)
    shop.apply(*(envelope(subject, {}) for subject in ("first", "careless", "raises", "last")))

    problems = [message.problem and message.problem.code for message in shop.messages()]
    assert problems == [None, "sql_left_open", "handler_raised", None]
    assert log() == ["first", "last"]


def test_one_on_a_shared_connection_may_be_another_messages_and_is_left(shop, tmp_path, log):
    use(shop, tmp_path, "for_all_threads")
    shop.apply(envelope("careless", {}), envelope("last", {}))
    assert log() == ["careless", "last"]


def test_connections_that_a_handler_drops_are_not_kept_open(shop, tmp_path, log):
    use(shop, tmp_path, "new_each_time")
    shop.apply(*(envelope(str(n), {}) for n in range(30)))
    gc.collect()
    files = [file for file in psutil.Process().open_files() if file.path.endswith("log.db")]
    assert len(log()) == 30
    assert len([file for file in files if file.path.startswith(str(tmp_path))]) == 1  # the test's
