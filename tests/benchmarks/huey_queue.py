"""The peer of `queues`: huey on SQLite, with a task that writes the object to a table.

As a program it is the consumer: `python -m tests.benchmarks.huey_queue FOLDER WORKERS KIND`.
"""

import json
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path

import psutil
from huey import SqliteHuey

from tests.benchmarks.figures import seconds
from tests.benchmarks.homes import scratch
from tests.benchmarks.huey_node import open_records
from tests.support.waiting import until

CONSUMERS = ((1, "thread"), (4, "thread"), (2, "process"))


def open_queue(folder, fsync=True):
    huey = SqliteHuey(filename=str(folder / "huey.db"), fsync=fsync, results=False)
    local = threading.local()

    def apply(body):
        if not hasattr(local, "records"):
            local.records = open_records(folder)
        event = json.loads(body)
        row = (event["type"], event["subject"], json.dumps(event["data"], ensure_ascii=False))
        local.records.execute("INSERT OR REPLACE INTO records VALUES (?, ?, ?)", row)

    apply.__module__ = "peer"  # part of a task's name, and "__main__" in the consumer
    return huey, huey.task(retries=5)(apply)


def enqueue_rate(items):
    with scratch() as folder:
        _, apply = open_queue(folder)
        return len(items) / seconds(lambda: [apply(item) for item in items])


def drain_rate(bodies, workers, kind):
    """Messages a second, from the first write to the last."""
    with scratch() as folder, closing(open_records(folder)) as records:
        _, apply = open_queue(folder, fsync=False)
        for body in bodies:
            apply(body)

        def written():
            return records.execute("SELECT max(rowid) FROM records").fetchone()[0] or 0

        command = [sys.executable, "-m", __name__, folder, str(workers), kind]
        with subprocess.Popen(command) as consumer:
            first, started = until(written), time.perf_counter()
            until(lambda: written() == len(bodies), timeout=600)
            rate = (len(bodies) - first) / (time.perf_counter() - started)
            for process in (*psutil.Process(consumer.pid).children(), consumer):
                process.kill()
        return rate


def best_drain_rate(bodies):
    return max(drain_rate(bodies, *consumer) for consumer in CONSUMERS)


if __name__ == "__main__":
    huey, _ = open_queue(Path(sys.argv[1]))
    huey.create_consumer(workers=int(sys.argv[2]), worker_type=sys.argv[3]).run()
