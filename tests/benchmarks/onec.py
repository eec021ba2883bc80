"""Reading a feed beside a bare XML pass, and writing to a slow 1C with one thread and with eight.

The stand-in runs in this process; what is measured runs in another.
"""

import multiprocessing
import os
import random
import tempfile
import time
import uuid
from concurrent.futures import ProcessPoolExecutor
from decimal import Decimal
from functools import partial
from pathlib import Path

import psutil
from lxml import etree

from operator_app.core.clock import Clock
from operator_app.core.states import Queue
from tests.benchmarks.figures import Figure, medians, seconds
from tests.support import onec_wire as wire
from tests.support.nodes import RealNode
from tests.support.onec import PASSWORD, StandIn
from tests.support.onec_driver import ORDERS, PARTNER, PARTNERS, PRODUCTS, Driver
from tests.support.stepped import SteppedNode, envelope
from tests.support.waiting import until

FEED_BYTES = 200 * 10**6
CALL_SECONDS = 0.05
OBJECTS_A_THREAD = 150


def made_up_base():
    base, chance = StandIn(), random.Random(6)

    def amount():
        return Decimal(chance.randrange(10**7)).scaleb(-2)

    for number in range(20):
        partner = base.edit(PARTNERS, Description=f"ООО «Партнёр {number}»", ИНН="7701234567")
        product = base.edit(PRODUCTS, Description=f"Товар {number}", Вес=amount())
        line = {"Номенклатура_Key": product, "СтавкаНДС_Key": partner, "Количество": 2}
        lines = [line | {"Цена": amount()} for _ in range(number + 1)]
        base.edit(ORDERS, Контрагент_Key=partner, СуммаДокумента=amount(), Товары=lines)
    return base


def recorded_base(folder):
    metadata, *feeds = sorted((Path(folder) / "odata").glob("msg*.xml"))
    base = StandIn(metadata.read_bytes())
    for feed in feeds:
        base.load_recording(feed.read_bytes())
    return base


def write_feed(base, path, size):
    """The base's changes over and over, each time under new GUIDs. Returns how many."""
    entries = [
        (key[0].encode(), base.recorded.get((set, key)) or wire.entry(set, table, key, values))
        for set, key, values in base.select_changes(1)
        for table in [base.tables[set]]
    ]
    count = 0
    with path.open("wb") as file:
        file.write(wire.FEED_START)
        while file.tell() < size:
            id, entry = entries[count % len(entries)]
            file.write(entry.replace(id, str(uuid.uuid4()).encode()))
            count += 1
        file.write(wire.FEED_END)
    return count


def pieces_of(path):
    yield path.stat().st_size
    with path.open("rb") as file:
        yield from iter(partial(file.read, 2**20), b"")


def bare_pass(path):
    """At its quickest: no event but an entry's end, and no value is looked at."""

    def parse():
        for _, entry in etree.iterparse(str(path), tag="{http://www.w3.org/2005/Atom}entry"):
            entry.clear()
            while entry.getprevious() is not None:
                del entry.getparent()[0]

    return seconds(parse)


def typed_pass(settings, count):
    """From the request to each object's JSON, `$metadata` and the receipt included."""
    os.environ["EXCHANGE_OPERATOR_SECRET_SYSTEM"] = PASSWORD
    with tempfile.TemporaryDirectory() as folder:
        driver, sizes = Driver(folder, settings, {}), []
        took = seconds(lambda: sizes.extend(len(it.changes) for it in driver.batches()))
        driver.close()
    assert sum(sizes) == count
    return took


def idle_channel(base):
    """A node without a channel reads no changes. This one is never run."""
    return {"main": {"kind": "hub", "url": base.url, "schedule": "manual"}}


def engine_memory(base, count):
    """The engine's peak, in MB, until it has committed and acknowledged the feed."""
    with (
        tempfile.TemporaryDirectory() as folder,
        RealNode(Path(folder) / "erp", system=base.settings(), channels=idle_channel(base)) as node,
    ):
        node.set_secret("system", PASSWORD)
        received, peaks = base.received, []
        base.mishap("Notify", before=lambda: setattr(base, "canned_feed", None))
        engine = psutil.Process(node.start().pid)
        until(lambda: peaks.append(engine.memory_info().rss) or base.received > received, 120)
        assert sum(node.counts(Queue.CHANGES).values()) >= count
    return max(peaks) / 10**6


def reading(name, base, size):
    context = multiprocessing.get_context("spawn")
    with base, tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, context) as apart:
        path = Path(folder) / "feed.xml"
        count = write_feed(base, path, size)
        base.canned_feed = partial(pieces_of, path)
        ours, bare = medians(
            lambda: apart.submit(typed_pass, base.settings(), count).result(),
            lambda: apart.submit(bare_pass, path).result(),
        )
        work = f"1C: a feed of {size / 10**6:.0f} MB, {count:,} {name} objects"
        peer = "bare lxml iterparse"
        yield Figure(f"{work}, read", ours, "s", peer, bare, target=1 / 4, less_is_better=True)
        memory = engine_memory(base, count)
        yield Figure(f"{work}, the engine's memory", memory, "MB", target=200, less_is_better=True)


def objects_a_second(threads, count):
    """A real engine empties its inbox into a 1C that takes CALL_SECONDS for every call."""
    with tempfile.TemporaryDirectory() as folder, StandIn() as base:
        home, base.delay = Path(folder) / "shop", CALL_SECONDS
        tables = {"system": base.settings(exchange_plan=""), "threads": {"inbox": threads}}
        with SteppedNode(home, Clock(), **tables) as filler:
            data = {"Description": "ООО «Партнёр»", "ИНН": "7701234567"}
            filler.receive(*(envelope(str(n), data, type=PARTNER) for n in range(count)))
        with RealNode(home, channels=idle_channel(base)) as node:
            node.set_secret("system", PASSWORD)
            began = []
            base.mishap(f"POST {PARTNERS}", before=lambda: began.append(time.perf_counter()))
            node.start()
            until(lambda: len(base.all(PARTNERS)) == count)
            until(lambda: node.counts(Queue.INBOX) == {"done": count})
            return count / (time.perf_counter() - began[0])


def measure(scale):
    size = int(FEED_BYTES * scale)
    yield from reading("made-up", made_up_base(), size)
    if samples := os.environ.get("EXCHANGE_OPERATOR_SAMPLES"):
        yield from reading("recorded", recorded_base(samples), size)
    each = max(10, int(OBJECTS_A_THREAD * scale))
    eight, one = (objects_a_second(threads, threads * each) for threads in (8, 1))
    work = "1C at 50 ms a call: new objects applied by 8 threads"
    yield Figure(work, eight, "objects/s", "1 thread", one, target=7)
