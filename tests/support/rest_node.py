"""A web service's node, stepped by hand. Its webhooks' server is real."""

from operator_app.connectors.rest.cycles import Listener
from operator_app.connectors.rest.polling import Poller
from operator_app.core import codec
from operator_app.core.states import Queue
from tests.support.stepped import SteppedNode
from tests.support.web_service import TOKEN, call_webhook
from tests.support.wire import closed_port

WEBHOOK_SECRET = "secret of/the webhook"


class RestNode(SteppedNode):
    """Has one resource, "Item", unless it is given others."""

    def __init__(self, path, service=None, item=None, types=None, **system):
        self.port, self._listener = closed_port(), None
        table = {"kind": "rest", "listen": f"127.0.0.1:{self.port}", "resources": {"Item": item}}
        if service:
            table |= {"url": service.url, "auth": "bearer"}
        super().__init__(path, system=table | system, types=types or {})
        self.node.secrets.keep_in_memory("system", TOKEN)
        self.node.secrets.keep_in_memory("webhook", WEBHOOK_SECRET)

    def __exit__(self, *_):
        self.stop_listening()
        super().__exit__()

    def change_item(self, **settings):
        self.stop_listening()
        self.configure(system={"resources": {"Item": settings}})

    def listen(self):
        if not self._listener:
            self._listener = Listener(self.runtime, self.runtime.settings.system)
            self._listener.step()

    def stop_listening(self):
        if self._listener:
            self._listener.close()
        self._listener = None

    def hear(self, body, path="/items", headers=None):
        """Calls the webhook, and gives the status."""
        self.listen()
        body = body if isinstance(body, bytes) else codec.encode(body)
        proof = {"Authorization": f"Bearer {WEBHOOK_SECRET}"}
        return call_webhook(self.port, path, body, proof | (headers or {}))

    def poll(self, seconds_later=1000):
        """Polls what is due then. Gives the problem that it ends with, if any."""
        self.clock.advance(seconds_later)
        poller = Poller(self.runtime)
        for _ in range(100):
            if poller.step():
                poller.close()
                return self.problem("pull")
        raise AssertionError("the poll does not end")

    def problem(self, role):
        return self.store.health.get("system", role).problem

    def sent(self):
        """(id, data) of each envelope since the last call; None for a deletion."""
        envelopes = map(codec.decode, self.take_outbox())
        return [(it["subject"], None if it.get("deleted") else it["data"]) for it in envelopes]

    def let_time_pass(self, rounds=6, seconds=100):
        for _ in range(rounds):
            self.work()
            self.clock.advance(seconds)
        self.work()

    def failures(self, queue=Queue.INBOX):
        return [it for it in self.messages(queue) if it.state == "failed"]
