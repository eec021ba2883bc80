"""Envelopes to send through a channel, and a reader that does as the exchange does."""

from uuid import uuid4

from operator_app.core import codec
from operator_app.core.channel import Outgoing
from tests.support.waiting import until


def outgoing(key="1", data=None, source="a", **attributes):
    event = {"specversion": "1.0", "id": str(uuid4()), "source": source, "type": "Goods"}
    event |= {"subject": key, "data": data or {}} | attributes
    return Outgoing(f"Goods/{key}", "Goods", codec.encode(event))


class Reader:
    """Keeps the positions that a home would, so that it can go on through another channel."""

    def __init__(self, channel, positions=None, slot=0):
        self.channel = channel
        self.receiver = channel.receiver(slot)
        self.positions = dict(positions or {})

    def take(self, count, commit=True):
        """At least so many deliveries."""
        deliveries = []

        def has_enough():
            received = self.receiver.receive(self.positions, wait=False)
            deliveries.extend(received.deliveries)
            if commit:
                self.positions |= received.positions
                if received.receipt is not None:
                    self.receiver.ack(received.receipt)
            return len(deliveries) >= count

        until(has_enough)
        return deliveries

    def envelopes(self, count):
        return [self.channel.read(each.body, each.meta) for each in self.take(count)]

    def close(self):
        self.receiver.close()
        self.channel.close()
