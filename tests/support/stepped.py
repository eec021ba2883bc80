"""A node whose cycles the test steps by hand: no threads, no network, and a clock of its own."""

import uuid
from itertools import islice
from types import SimpleNamespace

from operator_app.connectors.hub.settings import HubSettings
from operator_app.core import codec
from operator_app.core.channel import Delivery, Received
from operator_app.core.clock import Clock
from operator_app.core.states import Queue, State
from operator_app.core.system import Change
from operator_app.exchange.inbound.intake import Intake
from operator_app.exchange.inbound.worker import InboxWorker
from operator_app.exchange.opening import open_channel
from operator_app.exchange.outbound.publishing import ChangeWorker
from operator_app.exchange.outbound.registering import record_content, save_records
from operator_app.exchange.upkeep.cycle_breaker import CycleBreaker
from operator_app.exchange.upkeep.watchdog import Watchdog
from operator_app.exchange.workers.runtime import Runtime
from operator_app.host.home import Home
from operator_app.operations import settings
from operator_app.operations.node import Node
from operator_app.store import Store
from operator_app.store.locks import STATE, Owner
from operator_app.store.messages import AttemptResult, outbox_queue, unpack

NOWHERE = "http://127.0.0.1:9"


class HandClock(Clock):
    def __init__(self):
        self.wall, self.monotonic = 1_800_000_000.0, 1000.0

    def now(self):
        return self.wall

    def steady(self):
        return self.monotonic

    def advance(self, seconds):
        self.wall += seconds
        self.monotonic += seconds


def envelope(subject, data=None, **attributes):
    """An envelope's bytes, from "erp" and of type "Item" unless told otherwise."""
    fixed = {"specversion": "1.0", "id": str(uuid.uuid4()), "source": "erp", "type": "Item"}
    given = {**fixed, "subject": subject, "data": data, **attributes}
    return codec.encode({name: value for name, value in given.items() if value is not None})


def reference(type, id):
    return {"$type": type, "$id": id}


def exchange(*nodes):
    """Delivers everything to everyone else until all is quiet, which must be soon."""
    for _ in range(12):
        if not any(batches := [node.take_outbox() for node in nodes]):
            return
        for sender, batch in zip(nodes, batches, strict=True):
            for node in nodes:
                if node is not sender:
                    node.apply(*batch)
    raise AssertionError("the nodes go on sending to each other")


def take_in(runtime, bodies):
    """Puts envelopes into the inbox as a channel "main" would, but for the network."""
    channel = open_channel("main", HubSettings(url=NOWHERE), runtime.home, runtime.secrets)
    intake, bodies = Intake(runtime.store, runtime.setup(), "main", channel), iter(bodies)
    while batch := [Delivery(body) for body in islice(bodies, 2000)]:
        intake.take(Received(batch), {})
    runtime.progress += 1


class SteppedNode:
    """Has a channel, "main", that is never called unless the test gives it an address."""

    def __init__(self, path, clock=None, **tables):
        self.name = path.name
        self.clock = clock or HandClock()
        self.store = Store(Home.at(path), self.clock)
        self.node = Node(self.store)
        self.restart()
        main = {"kind": "hub", "url": NOWHERE, "client_id": self.name}
        self.configure(node=self.name, channels={"main": main})
        self.configure(**tables)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.runtime.close()
        self.node.close()

    def restart(self):
        """As a new engine would start."""
        self.store.claims.recover()
        self.runtime = Runtime(self.store, self.node.secrets)
        self.inbox_worker = InboxWorker(self.runtime, "inbox 1")
        self.change_worker = ChangeWorker(self.runtime, "changes 1")
        self.cycle_breaker = CycleBreaker(self.runtime)
        self.watchdog = Watchdog(self.runtime)

    def configure(self, **tables):
        settings.update(self.node, tables)
        self.runtime.refresh()

    def use_handlers(self, source):
        (self.store.home.path / "handlers.py").write_text(source, "utf-8")
        self.configure(handlers={"files": ["handlers.py"]})

    def receive(self, *bodies):
        take_in(self.runtime, bodies)

    def work(self):
        """Steps until nothing more happens without time passing."""
        cycles = (self.change_worker, self.inbox_worker, self.cycle_breaker)
        while any([cycle.step() == 0 for cycle in cycles]):  # noqa: C419 - each gets its turn
            pass

    def apply(self, *bodies):
        self.receive(*bodies)
        self.work()

    def take_outbox(self):
        """Works, then gives the outbox's envelopes as a channel would have sent them."""
        self.work()
        bodies = []
        while claim := self.store.claims.claim(outbox_queue("main"), Owner("test", "test"), 500):
            self.store.claims.settle(
                claim, [AttemptResult(each, State.DONE) for each in claim.messages]
            )
            bodies += [message.body for message in claim.messages]
        return bodies

    def save(self, type, id, data):
        content = None if data is None else record_content(data)
        save_records(self.store, self.node.engine, [Change(type, id, data is None, content)])

    def send_again(self, type, id):
        self.store.changes.register([Change(type, id)], again=True)

    def records(self):
        return {(type, id): codec.decode(json) for type, id, json in self.store.records.all()}

    def messages(self, queue=Queue.INBOX):
        rows = self.store.database.rows(
            f"""SELECT id, {STATE}, problem, attempts, subject FROM message
            WHERE queue = ? ORDER BY id""",
            (queue,),
        )
        return [
            SimpleNamespace(
                id=id, state=state, problem=unpack(problem), attempts=n, subject=subject
            )
            for id, state, problem, n, subject in rows
        ]

    def states(self, queue=Queue.INBOX):
        return [message.state for message in self.messages(queue)]
