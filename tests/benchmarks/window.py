"""The window on a million messages beside an engine at full load, and on a thousand at rest."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, nullcontext
from pathlib import Path

from operator_app.core.causes.exchange import HANDLER_REFUSED
from operator_app.core.states import Queue, State
from operator_app.store.messages import pack
from tests.benchmarks.figures import Figure
from tests.support.nodes import RealNode

STORED = 1_000_000
FEW = 1000
BACKLOG = 20_000  # the engine always has this many left to do
RECEIVED_AT_ONCE = 1000

# work: (unit, target)
FIGURES = {
    "from launch until it is usable": ("s", 1.5),
    "a frame while scrolling, 99th percentile": ("ms", 50),
    "a filter, the slowest of 7": ("ms", 200),
    "an id search": ("ms", 200),
    "a body search for a word in 1 message of 500, first results": ("ms", 1000),
    "a body search for the number of one order halfway down, first result": ("ms", 1000),
    "errors by cause": ("ms", None),
    "retrying one message": ("ms", 200),
    "retrying a tenth of all messages": ("s", 5),
    "peak memory": ("MB", 250),
}

# Every tenth has failed. One in 50,000 is of a rare type, on a rare channel.
_MESSAGES = """WITH RECURSIVE n(i) AS (SELECT :first UNION ALL SELECT i + 1 FROM n WHERE i < :last)
INSERT INTO message (id, place, order_key, queue, channel, sender, type, subject, state,
    whole, deleted, unchecked, problem, cause, created, updated)
SELECT i, i, random(), iif(state = 'done' AND i % 3 = 0, 'outbox', 'inbox'),
    iif(i % 50000 = 7, 'events', 'main'), 'erp',
    iif(i % 50000 = 7, 'Catalog.Склады', 'Document.Заказ' || (i % 7)),
    printf('%08x-3689-11f1-926c-0800270bc6cb', i * 2654435761 % 4294967296),
    state, 1, 0, 0,
    iif(state = 'failed', :problem, NULL), iif(state = 'failed', :cause, NULL), at, at
FROM (SELECT i, coalesce(:state, iif(i % 10 = 0, 'failed', 'done')) AS state,
    :now - (:last - i) * :pace AS at FROM n)"""
_BODIES = """INSERT INTO body (message, content)
SELECT id, CAST(json_object('specversion', '1.0', 'id', lower(hex(randomblob(16))),
    'source', sender, 'type', type, 'subject', subject, 'data', json_object(
        'Number', printf('ТД00-%09d', 70000000 + id), 'Date', '2027-01-02T04:00:00',
        'Контрагент', iif(id % 500 = 1, 'ООО «Ромашка»', 'ООО «Торговый дом ' || (id % 997) || '»'),
        'Комментарий', 'Доставить до обеда, позвонить за час, пропуск заказан на проходной',
        'Товары', json('[{"Товар": "Чай чёрный листовой", "Количество": 2, "Цена": 171.50},
            {"Товар": "Кофе молотый", "Количество": 1, "Цена": 649.00}]'))) AS BLOB)
FROM message WHERE id BETWEEN :first AND :last"""
_DONE = """SELECT queue, sum(state = 'done') FROM message
WHERE id BETWEEN :first AND :last GROUP BY queue"""

_BACKLOG = """SELECT count(*) FROM (
    SELECT 1 FROM message WHERE state = 'pending' AND queue = 'inbox' LIMIT ?)"""


def add_messages(store, count, state=None, pace=0.0):
    database = store.database
    problem, cause = pack(HANDLER_REFUSED.problem(type="Document.Заказ", reason="Склад 7 закрыт"))
    with database.write(durable=False):
        first = database.value("SELECT coalesce(max(id), 0) + 1 FROM message")
        ids = {"first": first, "last": first + count - 1}
        more = {"state": state, "problem": problem, "cause": cause, "pace": pace}
        database.run(_MESSAGES, ids | more | {"now": time.time()})
        database.run(_BODIES, ids)
        for queue, done in database.rows(_DONE, ids):
            store.queues.add_done(queue, done)


@contextmanager
def full_load(node):
    """Keeps the inbox filled; fails if the engine ever ran dry."""
    ended, backlogs = threading.Event(), []

    def feed():
        while not ended.wait(0.02):
            backlogs.append(node.store.database.value(_BACKLOG, (BACKLOG,)))
            if backlogs[-1] < BACKLOG:
                add_messages(node.store, RECEIVED_AT_ONCE, State.PENDING)
                node.node.engine.wake()

    add_messages(node.store, BACKLOG, State.PENDING)
    node.start()
    feeder = threading.Thread(target=feed)
    feeder.start()
    try:
        yield
    finally:
        ended.set()
        feeder.join()
    assert min(backlogs) > 0 and node.engine.poll() is None


def use_window(node, stored):
    """In a process of its own, so that its start and its memory are the window's alone."""
    command = [sys.executable, "-m", "tests.support.timed_user", node.path, stored, time.time()]
    environment = {"QT_QPA_PLATFORM": "offscreen", **os.environ, "XDG_CONFIG_HOME": str(node.path)}
    done = subprocess.run([*map(str, command)], env=environment, stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout)


def run(stored, loaded):
    with tempfile.TemporaryDirectory() as folder, RealNode(Path(folder, "shop")) as node:
        for start in range(0, stored, 100_000):
            add_messages(node.store, min(stored - start, 100_000), pace=0.05)
        with full_load(node) if loaded else nullcontext(node.start()):
            before, started = node.counts(Queue.INBOX)["done"], time.perf_counter()
            values = use_window(node, stored)
            applied = node.counts(Queue.INBOX)["done"] - before
            return values, applied / (time.perf_counter() - started)


def measure(scale):
    stored = max(int(STORED * scale), FEW)
    (many, rate), (few, _) = run(stored, loaded=True), run(FEW, loaded=False)
    for (work, (unit, target)), large, small in zip(FIGURES.items(), many, few, strict=True):
        work = f"Window: {work}"
        yield Figure(
            f"{work} ({stored:,} messages, full load)", large, unit, "", None, target, True
        )
        yield Figure(f"{work} ({FEW:,} messages, idle)", small, unit, less_is_better=True)
    yield Figure("Window: the engine's load meanwhile", rate, "messages/s")
