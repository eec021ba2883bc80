"""From saving an object at one node to finding it at another, each node a process of its own."""

import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from itertools import count
from pathlib import Path
from types import SimpleNamespace

from operator_app.api import Exchange
from tests.benchmarks import huey_node
from tests.benchmarks.figures import Figure, medians
from tests.support.foreign_hub import secret_of
from tests.support.hubs import HubProcess
from tests.support.nodes import RealNode

TYPE = "Catalog.Products"
PEER = "huey and a requests.Session"

_ids = count()


def records(amount):
    """Objects of 1 KB."""
    fields = {f"Поле{number}": f"значение {number:028}" for number in range(16)}
    return [(TYPE, f"id-{next(_ids)}", fields) for _ in range(amount)]


@contextmanager
def running(*arguments, **options):
    command = [sys.executable, "-m", *map(str, arguments)]
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def one_message_hub(folder, delay=0.0):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with running("tests.support.foreign_hub", delay, "a", "b", **pipes) as process:
        yield SimpleNamespace(url=process.stdout.readline().strip(), add_client=secret_of)


def far_hub(folder):
    return one_message_hub(folder, delay=0.02)


def bundled_hub(folder):
    return HubProcess(folder / "hub")


@contextmanager
def our_nodes(folder, hub, threads=None):
    """Gives a way to save objects at one node, and one to count them at the other."""
    with RealNode(folder / "a") as a, RealNode(folder / "b") as b, Exchange(a.path) as exchange:
        a.join(hub)
        b.join(hub)
        if threads:
            a.configure(threads={"outbox": threads})
            b.configure(channels={"main": {"receivers": threads}})
        a.start()
        b.start()
        yield exchange.save_many, lambda: b.counts("inbox").get("done", 0)


@contextmanager
def huey_nodes(folder, hub, tuning):
    with ExitStack() as stack:
        secrets = {name: hub.add_client(name) for name in "ab"}
        for name in "ab":
            (folder / name).mkdir()
        sender = huey_node.HueyNode(folder / "a", hub.url, "a", secrets["a"])
        arrived = stack.enter_context(closing(huey_node.open_records(folder / "b")))
        for name, secret in secrets.items():
            arguments = (folder / name, hub.url, name, secret, json.dumps(tuning))
            stack.enter_context(running(huey_node.__name__, *arguments))

        def save(objects):
            for type, id, data in objects:
                sender.send({"type": type, "id": id, "data": data})

        yield save, lambda: arrived.execute("SELECT max(rowid) FROM records").fetchone()[0] or 0


@contextmanager
def exchange_of(nodes, hub_in, **options):
    """Gives a function that times objects through a running exchange, warmed by one."""
    with (
        tempfile.TemporaryDirectory() as name,
        hub_in(Path(name)) as hub,
        nodes(Path(name), hub, **options) as (save, arrived),
    ):

        def time_through(objects, look_every):
            expected = arrived() + len(objects)
            started = time.perf_counter()
            save(objects)
            while arrived() < expected:
                assert time.perf_counter() - started < 60 + len(objects) / 100, (
                    "the objects did not arrive"
                )
                time.sleep(look_every)
            return time.perf_counter() - started

        time_through(records(1), 0.01)
        yield time_through


def rate(nodes, hub_in, amount, **options):
    with exchange_of(nodes, hub_in, **options) as time_through:
        return amount / time_through(records(amount), 0.02)


def slow_end_of_latency(nodes, amount, **options):
    """The 99th percentile in ms, with a rest of about 0.1 s before each message."""
    rests = random.Random(0)
    latencies = []
    with exchange_of(nodes, bundled_hub, **options) as time_through:
        for _ in range(amount):
            time.sleep(rests.uniform(0.05, 0.15))
            latencies.append(1000 * time_through(records(1), 0.001))
    return statistics.quantiles(latencies, n=100, method="inclusive")[-1]


def beside_huey(work, hub_in, amount, hueys_amount, target):
    """huey looks for work every 10 ms, with whichever number of workers suits it better."""

    def huey_with(workers):
        tuning = {"workers": workers, "initial_delay": 0.01, "max_delay": 0.01}
        return lambda: rate(huey_nodes, hub_in, hueys_amount, tuning=tuning)

    ours, *theirs = medians(lambda: rate(our_nodes, hub_in, amount), huey_with(1), huey_with(4))
    return Figure(f"node to node, {work}", ours, "messages/s", PEER, max(theirs), target)


def measure(scale):
    def scaled(amount):
        return max(int(amount * scale), 2)

    yield beside_huey("one message a request", one_message_hub, scaled(3000), scaled(1000), 2)
    yield beside_huey("the bundled hub", bundled_hub, scaled(15_000), scaled(600), 5)

    many, one = medians(
        lambda: rate(our_nodes, far_hub, scaled(1600), threads=16),
        lambda: rate(our_nodes, far_hub, scaled(60), threads=1),
    )
    work = "node to node, a hub 20 ms away, 16 threads"
    yield Figure(work, many, "messages/s", "1 thread", one, 13)

    ours = slow_end_of_latency(our_nodes, scaled(150))
    theirs = slow_end_of_latency(huey_nodes, scaled(100), tuning={})
    work = "one message through an idle exchange, 99th percentile"
    yield Figure(work, ours, "ms", "huey's consumer with its defaults", theirs, 10, True)
    yield Figure(work, ours, "ms", target=50, less_is_better=True)
