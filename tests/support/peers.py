"""Stepped nodes whose channel is real, with the cycles for service messages."""

from contextlib import ExitStack

import pytest
from msgspec.structs import replace

from operator_app.core.clock import Clock
from operator_app.core.settings.root import from_tables
from operator_app.core.states import Queue
from operator_app.exchange.inbound.receiving import ReceiveWorker
from operator_app.exchange.outbound.sending import OutboxWorker
from operator_app.exchange.service.listening import ServiceListener
from operator_app.exchange.service.receipts import ReceiptSender
from operator_app.operations import hub as hubs
from tests.support.stepped import SteppedNode, reference


class LinkedNode(SteppedNode):
    """Each method does what one of the engine's threads does, until there is nothing left."""

    def __init__(self, path, **tables):
        super().__init__(path, Clock(), **tables)

    def connect(self, **channel):
        channels = from_tables({"node": self.name, "channels": {"main": channel}}).channels
        self.store.notes.save_settings(replace(self.store.notes.settings(), channels=channels))
        self.runtime.refresh()
        self.runtime.until_idle = True  # no long polls
        self.outbox_worker = OutboxWorker(self.runtime, "send main 1", "main")
        self.receipt_sender = ReceiptSender(self.runtime, "main")
        return self

    @property
    def link(self):
        return self.runtime.channel("main").service

    def send(self):
        self.work()
        while self.outbox_worker.step() == 0:
            pass

    def fetch(self):
        _drain(ReceiveWorker(self.runtime, "main", 0), lambda worker: worker.step(), "settled")

    def listen(self):
        """Says hello, and reads the service messages that wait."""
        listener = ServiceListener(self.runtime, "main")
        _drain(listener, lambda it: it.work(self.link), "is_up_to_date")

    def report(self):
        self.receipt_sender.report(self.link)

    def receipts(self):
        """By the subject of each outbox message, what each receiver has said of it."""
        return {
            message.subject: {it.node: it for it in self.store.receipts.of(message.id)}
            for message in self.messages(Queue.OUTBOX)
        }


def deliver(sender, *receivers):
    """Data goes out and is applied, and the receipts come back."""
    sender.send()
    for receiver in receivers:
        receiver.fetch()
        receiver.work()
        receiver.report()
    sender.listen()


def _drain(cycle, step, is_done):
    try:
        while not getattr(cycle, is_done):
            step(cycle)
    finally:
        cycle.close()


REFUSING = """
from operator_app.api import Refuse, inbound

@inbound("Item")
def take(message, context):
    if message.data.get("bad"):
        raise Refuse("Нет цены")
    context.save(message.data)
"""


def troubled_shop(office, shop):
    """Of five messages, the shop applies one, fails two, postpones one and passes one over."""
    shop.use_handlers(REFUSING)
    shop.configure(types={"Partner": {"direction": "send"}})
    for id, name in enumerate(("Чай", "Кофе", "Какао")):
        office.save("Item", str(id), {"name": name, "bad": id > 0})
    office.save("Order", "7", {"name": "ТД00-000007", "item": reference("Item", "gone")})
    office.save("Partner", "9", {"name": "Альфа"})
    deliver(office, shop)


@pytest.fixture
def hub_url(tmp_path):
    with hubs.serving(tmp_path / "hub") as url:
        yield url


@pytest.fixture
def at_hub(tmp_path, hub_url):
    """Makes stepped nodes that are clients of one bundled hub."""
    with ExitStack() as stack:

        def make(name, channel=None, limits=None, **tables):
            node = stack.enter_context(LinkedNode(tmp_path / name, **tables))
            secret = hubs.add_client(tmp_path / "hub", name, **limits or {})
            node.node.secrets.keep_in_memory("main", secret)
            return node.connect(kind="hub", url=hub_url, client_id=name, **channel or {})

        yield make


@pytest.fixture
def at_kafka(tmp_path, broker):
    with ExitStack() as stack:

        def make(name, topic, **channel):
            node = stack.enter_context(LinkedNode(tmp_path / name))
            return node.connect(kind="kafka", brokers=broker.address, topic=topic, **channel)

        yield make
