"""Stepped nodes whose channel is real, with the cycles for service messages."""

from msgspec.structs import replace

from operator_app.core.clock import Clock
from operator_app.core.settings.root import from_tables
from operator_app.core.states import Queue
from operator_app.exchange.inbound.receiving import ReceiveWorker
from operator_app.exchange.outbound.sending import OutboxWorker
from operator_app.exchange.service.listening import ServiceListener
from operator_app.exchange.service.receipts import ReceiptSender
from tests.support.stepped import SteppedNode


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
