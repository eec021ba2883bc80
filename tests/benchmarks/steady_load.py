"""Two nodes and the hub under steady load with a short retention: what stops growing?"""

import statistics
import tempfile
import time
from pathlib import Path

import psutil

from operator_app.api import Exchange
from tests.benchmarks.figures import Figure
from tests.support.hubs import HubProcess
from tests.support.nodes import RealNode

SECONDS = 100
RATE = 1000  # messages a second
BATCH = 100
OBJECTS = 2000
RETENTION = 0.1  # of the run
MB = 2**20


def measure(scale):
    seconds = SECONDS * scale
    upkeep = {"keep_days": seconds * RETENTION / 86400}
    with (
        tempfile.TemporaryDirectory() as folder,
        HubProcess(Path(folder, "hub")) as hub,
        RealNode(Path(folder, "sender"), upkeep=upkeep) as sender,
        RealNode(Path(folder, "receiver"), upkeep=upkeep) as receiver,
    ):
        for node in (sender, receiver):
            node.join(hub).start()
        samples = list(load(sender, receiver, seconds))
    # By the middle of the run the caches are full, and so is the retention.
    middle = samples[len(samples) * 4 // 10 : len(samples) * 6 // 10]
    end = samples[len(samples) * 8 // 10 :]

    def growth(name):
        first, last = (statistics.median(it[name] for it in part) for part in (middle, end))
        return last - first

    messages = growth("received")
    yield Figure("Steady load: messages of 1 KB", messages / growth("time"), "a second")
    for name in ("sender", "receiver"):
        for what, value, unit, target in (
            ("database grows by", growth(f"{name} database") / messages, "B a message", 100),
            ("WAL at its largest", max(it[f"{name} WAL"] for it in samples) / MB, "MB", 64),
            ("memory grows by", growth(f"{name} memory") / MB, "MB", 10),
        ):
            work = f"Steady load: the {name}'s {what}"
            yield Figure(work, value, unit, target=target, less_is_better=True)


def load(sender, receiver, seconds):
    started = time.monotonic()
    with Exchange(sender.path) as exchange:
        for start in range(0, int(seconds * RATE), BATCH):
            time.sleep(max(started + start / RATE - time.monotonic(), 0))
            numbers = range(start, start + BATCH)
            exchange.save_many(("Item", str(n % OBJECTS), {"text": f"{n:1000}"}) for n in numbers)
            last_id = "SELECT seq FROM sqlite_sequence WHERE name = 'message'"
            received = receiver.store.database.value(last_id) or 0
            yield {"time": time.monotonic(), "received": received} | sizes(sender) | sizes(receiver)


def sizes(node):
    return {
        f"{node.name} database": node.store.database.size(),
        f"{node.name} WAL": (node.path / "exchange.db-wal").stat().st_size,
        f"{node.name} memory": psutil.Process(node.engine.pid).memory_info().rss,
    }
