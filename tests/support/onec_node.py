"""A node beside the 1C stand-in, stepped by hand."""

from operator_app.core import codec
from operator_app.exchange.outbound.pulling import PullWorker
from tests.support.stepped import SteppedNode

ROUNDS = 8


class OneCNode(SteppedNode):
    def exchange(self):
        """Applies, pulls and lets time pass, in turns. Gives what is sent: {subject: envelope}."""
        sent = []
        for _ in range(ROUNDS):
            self.inbox_worker.step()
            PullWorker(self.runtime, 1).step()
            sent += map(codec.decode, self.take_outbox())
            self.clock.advance(100)
        by_subject = {envelope["subject"]: envelope for envelope in sent}
        assert len(by_subject) == len(sent), "an object was sent twice"
        return by_subject
