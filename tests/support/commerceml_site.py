"""A shop with a channel of orders, whose cycles a test steps by hand."""

from msgspec.structs import replace

from operator_app.connectors.commerceml.upload import UploadServer
from operator_app.core.states import Queue
from operator_app.exchange.inbound.receiving import ReceiveWorker
from operator_app.exchange.outbound.sending import OutboxWorker
from tests.support.commerceml_sender import PASSWORD, USER
from tests.support.stepped import SteppedNode


def line(offer_id="p1", name="Чайник", quantity=1, price=100, **more):
    return {"offer_id": offer_id, "name": name, "quantity": quantity, "price": price, **more}


def order(number, **more):
    needed = {"date": "2026-03-01T08:30:00", "currency": "RUB", "buyer_name": "Иванов"}
    return {"number": number, **needed, "lines": [line()], **more}


class Site(SteppedNode):
    """Keeps its orders in the record store."""

    def __init__(self, path, **channel):
        self.server = None
        super().__init__(
            path,
            channels={"main": {"kind": "commerceml", **channel}},
            exports={"upload": {"enabled": True, "user": USER}},
        )
        self.node.secrets.keep_in_memory("upload", PASSWORD)
        self.kill()

    def __exit__(self, *_):
        self.server.http.stop()
        super().__exit__()

    def kill(self):
        """Forgets all that is not on disk."""
        if self.server:
            self.server.http.stop()
        self.runtime.close()
        self.restart()
        self.runtime.until_idle = True  # so that the receiver does not wait
        self.sending = OutboxWorker(self.runtime, "send main 1", "main")
        self.receiving = ReceiveWorker(self.runtime, "main", 0)
        exports = self.runtime.settings.exports
        exports = replace(exports, upload=replace(exports.upload, port=0))
        self.server = UploadServer(self.store, exports, self.node.secrets)
        self.server.http.start()

    def url(self):
        return self.server.http.url

    def work(self):
        progress = None
        while progress != self.runtime.progress:
            progress = self.runtime.progress
            super().work()
            self.sending.step()
            self.receiving.step()
        assert not [health.problem for health in self.store.health.all() if health.problem]

    def place(self, *orders):
        for each in orders:
            self.save("Order", f"o{each['number']}", each)
        self.work()

    def edit(self, number, **changes):
        self.place(self[number] | changes)

    def __getitem__(self, number):
        self.work()
        (found,) = (each for each in self.records().values() if each["number"] == number)
        return found

    def sent(self):
        """The state and the cause of each message in the outbox."""
        self.work()
        return [(it.state, it.problem and it.problem.code) for it in self.messages(Queue.OUTBOX)]
