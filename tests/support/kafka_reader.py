"""Reads a Kafka channel session by session, committing as the exchange does."""

from tests.support.channels import Reader
from tests.support.waiting import until


class SessionReader(Reader):
    def __init__(self, channel, positions=None, slot=0):
        super().__init__(channel, positions, slot)
        self.deliveries = []
        self.notices = []

    def step(self, wait=False):
        received = self.receiver.receive(self.positions, wait)
        self.deliveries += [d for d in received.deliveries if b'"expired"' not in d.meta]
        self.notices += received.notices
        self.positions |= received.positions
        if received.receipt is not None:
            self.receiver.ack(received.receipt)
        return received

    def session(self):
        """The values that an ordinary session brings, or the rest of a running one."""
        before = len(self.deliveries)
        until(lambda: self.step().drained)
        return [each.body for each in self.deliveries[before:]]

    def listen_for(self, value):
        """Reads in real time until that value has come."""
        until(lambda: self.step(wait=True) and value in (each.body for each in self.deliveries))

    def warnings(self):
        return [(notice.code, notice.params.get("count")) for notice in self.notices]
