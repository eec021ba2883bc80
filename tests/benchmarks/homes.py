"""Homes with messages in them, and the engine's pace through those."""

import random
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path

from tests.support.nodes import RealNode

_WORDS = ("чай", "кофе", "black", "tea", "листовой", "premium", "250", "упаковка", "roast")


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory(prefix="exchange-benchmark-") as folder:
        yield Path(folder)


@contextmanager
def empty_node(**tables):
    with scratch() as folder, RealNode(folder / "node", **tables) as node:
        yield node


def new_id():
    return str(uuid.uuid4())


def product(size=800):
    """With its envelope around it, about 1 KB."""
    text = " ".join(random.choices(_WORDS, k=max(size - 100, 0) // 9))
    return {"name": "Чай листовой", "price": random.randrange(10**6), "stock": 3, "text": text}


def drain_rate(node):
    """Messages a second, from the engine's start to the last commit."""
    before = node.counts("inbox").get("done", 0)
    node.call("run", "--until-idle", status=None, timeout=900)
    database = node.store.database
    started = database.value("SELECT max(last) FROM journal WHERE title = 'The exchange started'")
    ended = database.value("SELECT max(updated) FROM message WHERE state = 'done'")
    assert ended > started, "nothing was applied"
    return (node.counts("inbox")["done"] - before) / (ended - started)
