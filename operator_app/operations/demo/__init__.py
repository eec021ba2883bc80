"""Runs a made-up exchange in a temporary folder, with traffic and a few failures.

A shop and its head office share one home. A warehouse has its own, behind a hub.
"""

import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import count
from pathlib import Path

from operator_app.api import Exchange
from operator_app.core.causes.home import DEMO_STALLED
from operator_app.core.connector import load_all
from operator_app.core.registry import CONNECTORS
from operator_app.core.states import State
from operator_app.core.system import Change
from operator_app.exchange.outbound.registering import record_content, save_records
from operator_app.host.program import spawn
from operator_app.host.secrets import variable_of
from operator_app.operations import backup, hub, settings
from operator_app.operations.demo.trade import (
    GROUPS,
    HANDLERS,
    OUTAGE_FILE,
    PRODUCTS,
    WAREHOUSE,
    Record,
    Trade,
    with_delivery,
)
from operator_app.operations.engine import EngineKeeper
from operator_app.operations.node import Node

DEMO_TIMEOUT = 90.0
TRAFFIC_EVERY = 1.5
COUNTS_AHEAD = 3
DISPUTE_EVERY = 3  # orders


class Demo:
    """Runs the demo. `shop` is the top-level node of the operator's home, `office` a named one."""

    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self._hub_home = folder / "hub"
        self._trade = Trade()
        self._late_product = self._trade.late_product()
        self._refunds: list[Record] = []
        self._stack = stack
        self.shop = stack.enter_context(Node.open(folder / "shop"))
        self.office = self.shop.of_node("office")
        self.warehouse = stack.enter_context(Node.open(folder / "warehouse"))
        self._homes = self.shop, self.warehouse
        self._engines = [*map(EngineKeeper, self._homes)]

    def open(self) -> None:
        """Plays the morning: everything flows, but for what is left to the operator."""
        trade, shop = self._trade, self.shop
        url = self._start_hub()
        self._join(self.warehouse, "warehouse", "main", url)
        # The catalogue is the office's, and never reaches the warehouse: orders must not wait.
        products = {"direction": "none", "reference": "keep"}
        settings.update(self.warehouse, {"types": {PRODUCTS: products}})
        self._join(shop, "shop", "hub", url)
        (shop.home.path / "handlers.py").write_text(HANDLERS, "utf-8")
        (shop.home.path / OUTAGE_FILE).touch()
        retry = {"attempts": 2, "first_delay": 0.2}
        types = {GROUPS: {"natural_key": ["Наименование"]}}
        handlers = {"files": ["handlers.py"]}
        settings.update(shop, {"handlers": handlers, "retry": retry, "types": types})
        settings.update(shop, {"nodes": {"office": {}}})
        for fill in load_all(connector.demo for connector in CONNECTORS):
            fill(shop)

        catalogue = trade.catalogue()
        _save(shop, [trade.order() for _ in range(24)])
        receipts = [trade.receipt(with_card=number % 6 == 0) for number in range(72)]
        self._refunds = refunds = [trade.receipt(sign=-1) for _ in range(2)]
        _save(self.office, [*catalogue, *receipts, *refunds, trade.order(self._late_product)])
        _save(shop, [disputed := trade.order()])
        for engine in self._engines:
            self._stack.enter_context(closing(engine)).start()
        self.settle()
        self._dispute(disputed)
        self.settle()
        (shop.home.path / OUTAGE_FILE).unlink()

    def send_late_product(self) -> None:
        _save(self.office, [self._late_product])
        self.settle()

    def void_refunds(self) -> None:
        _save(self.office, [(type, id, None) for type, id, _ in self._refunds])
        self.settle()

    def compare(self) -> tuple[int, int]:
        """How many objects the shop has, and how many are not the same at the office."""
        ours, theirs = (set(node.store.records.all()) for node in (self.shop, self.office))
        return len(ours), len({record[:2] for record in ours ^ theirs})

    def settle(self) -> None:
        """Waits until two looks in a row find the same, and nothing under way."""
        deadline, last = time.monotonic() + DEMO_TIMEOUT, None
        while True:
            counts = [node.store.queues.counts() for node in self._homes]
            busy = any(
                states[State.PENDING] or states[State.PROCESSING]
                for queues in counts
                for states in queues.values()
            ) or any(client.waiting for client in hub.clients(self._hub_home))
            if not busy and counts == last:
                return
            problems = [
                state.problem for engine in self._engines if (state := engine.look()).problem
            ]
            if problems or time.monotonic() > deadline:
                raise DEMO_STALLED(detail="\n".join(problem.detail for problem in problems))
            last = None if busy else counts
            time.sleep(0.1)

    @contextmanager
    def trading(self) -> Iterator[None]:
        """Keeps orders, receipts, prices and stock coming."""
        backup.make(self.shop, self.shop.home.folder("backups"))
        ended, trade = threading.Event(), self._trade

        def go_on() -> None:
            for turn in count():
                _save(self.office, [trade.receipt(), trade.repriced()])
                self._count_stock()
                _save(self.shop, [order := trade.order()])
                if ended.wait(TRAFFIC_EVERY):
                    return
                if turn % DISPUTE_EVERY == 0 and self.office.store.records.read([order[:2]]):
                    self._dispute(order)

        thread = threading.Thread(target=go_on, name="trade")
        thread.start()
        try:
            yield
        finally:
            ended.set()
            thread.join()

    def _count_stock(self) -> None:
        """Keeps the slow handler busy, without letting messages pile up behind it."""
        with _api(self.warehouse) as warehouse, _api(self.shop) as shop:
            sent, taken = (
                (at.read(*WAREHOUSE) or {}).get("Пересчёт", 0) for at in (warehouse, shop)
            )
            if sent - taken < COUNTS_AHEAD:
                warehouse.save(*WAREHOUSE, {"Наименование": "Остатки", "Пересчёт": sent + 1})

    def _dispute(self, order: Record) -> None:
        """Both edit an order before they hear of each other. The shop is the later, and wins."""
        with self.shop.store.write():
            for node, way in ((self.office, "Курьер"), (self.shop, "Самовывоз")):
                type, id, data = with_delivery(order, way)
                change = Change(type, id)
                change.content = record_content(data or {})
                save_records(node.store, node.engine, [change])
        self.shop.engine.wake()

    def _start_hub(self) -> str:
        # In a process of its own, or its threads would make the window stutter.
        arguments = ("--home", self._hub_home, "hub", "serve", "--port", "0", "--with-parent")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        server = self._stack.enter_context(spawn(*arguments, **pipes, stderr=subprocess.DEVNULL))
        assert server.stdout
        if url := server.stdout.readline().decode().strip():
            return url
        raise DEMO_STALLED()

    def _join(self, node: Node, name: str, channel: str, url: str) -> None:
        table = {"kind": "hub", "url": url, "client_id": name}
        settings.update(node, {"node": name, "channels": {channel: table}})
        # Through the environment, so that the demo leaves nothing in the keyring.
        os.environ[variable_of(channel)] = hub.add_client(self._hub_home, name)
        self._stack.callback(os.environ.pop, variable_of(channel))


@contextmanager
def opened() -> Iterator[Demo]:
    with ExitStack() as stack:
        folder = tempfile.TemporaryDirectory(prefix="exchange-demo-", ignore_cleanup_errors=True)
        demo = Demo(Path(stack.enter_context(folder)), stack)
        demo.open()
        yield demo


def _api(node: Node) -> Exchange:
    return Exchange(node.home.path, node.settings.node)


def _save(node: Node, records: list[Record]) -> None:
    with _api(node) as exchange:
        exchange.save_many(records)
