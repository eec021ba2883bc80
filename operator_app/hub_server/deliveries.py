"""Long polls, and the deliveries that are out and not yet acknowledged.

A receiver has one delivery at a time. When it asks again without acknowledging, it has died or
the reply was lost, so the same messages are offered again at once.
"""

import secrets
import threading
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from operator_app.core.clock import Clock
from operator_app.hub_server.messages import Messages, Posted

LEASE_SECONDS = 60  # after which a client's other receivers may have a delivery's messages
REMEMBERED_DELIVERIES = 128  # a client; an older one can no longer be acknowledged
WAITING_POLLS = 160  # each holds a thread; further ones are answered without waiting
LOOK_SECONDS = 1.0  # between two looks for a client that has left or a lease that has ended


class Delivery(NamedTuple):
    id: str
    bodies: list[bytes]


class _Lease(NamedTuple):
    delivery_id: str
    keys: set[str]
    ends: float


class _Mailbox:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.leases: dict[str, _Lease] = {}  # by receiver
        self.unacknowledged: dict[str, list[int]] = {}  # by delivery id
        self.polls: set[threading.Event] = set()

    def wake(self) -> None:
        for poll in self.polls.copy():
            poll.set()


class Deliveries:
    def __init__(self, messages: Messages, clock: Clock) -> None:
        self._messages = messages
        self._clock = clock
        self._mailboxes: dict[str, _Mailbox] = {}
        self._seats = threading.Semaphore(WAITING_POLLS)
        self._closed = False

    def post(self, messages: Sequence[Posted]) -> None:
        self._messages.store(messages)
        routes = {(message.source, message.recipient) for message in messages}
        for client, mailbox in self._mailboxes.copy().items():
            if any(client == to if to else client != source for source, to in routes):
                mailbox.wake()

    def poll(
        self, client: str, receiver: str, count: int, seconds: float, is_wanted: Callable[[], bool]
    ) -> Delivery | None:
        mailbox = self._mailbox(client)
        is_seated = self._seats.acquire(blocking=False)
        ends = time.monotonic() + (seconds if is_seated else 0)
        woken = threading.Event()
        mailbox.polls.add(woken)
        try:
            while not self._closed:
                if delivery := self._take(client, mailbox, receiver, count):
                    return delivery
                if (left := ends - time.monotonic()) <= 0:
                    break
                woken.wait(min(left, LOOK_SECONDS))
                woken.clear()
                if not is_wanted():
                    break
            return None
        finally:
            mailbox.polls.discard(woken)
            if is_seated:
                self._seats.release()

    def acknowledge(self, client: str, delivery_id: str) -> None:
        """An unknown id is no error: it may be a repeat, or from before a restart."""
        mailbox = self._mailbox(client)
        with mailbox.lock:
            if delivery_id not in mailbox.unacknowledged:
                return
            self._messages.acknowledge(client, mailbox.unacknowledged[delivery_id])
            self._forget(mailbox, delivery_id)
        mailbox.wake()

    def close(self) -> None:
        """Ends every long poll."""
        self._closed = True
        for mailbox in self._mailboxes.copy().values():
            mailbox.wake()

    def _mailbox(self, client: str) -> _Mailbox:
        return self._mailboxes.get(client) or self._mailboxes.setdefault(client, _Mailbox())

    def _take(self, client: str, mailbox: _Mailbox, receiver: str, count: int) -> Delivery | None:
        with mailbox.lock:
            now = self._clock.steady()
            mailbox.leases = {
                holder: lease
                for holder, lease in mailbox.leases.items()
                if holder != receiver and now < lease.ends
            }
            held_keys = {key for lease in mailbox.leases.values() for key in lease.keys}
            batch = self._messages.oldest(client, count, held_keys)
            if not batch.seqs:
                return None
            delivery_id = secrets.token_hex(16)
            mailbox.leases[receiver] = _Lease(delivery_id, batch.keys, now + LEASE_SECONDS)
            mailbox.unacknowledged[delivery_id] = batch.seqs
            if len(mailbox.unacknowledged) > REMEMBERED_DELIVERIES:
                self._forget(mailbox, next(iter(mailbox.unacknowledged)))
            return Delivery(delivery_id, batch.bodies)

    def _forget(self, mailbox: _Mailbox, delivery_id: str) -> None:
        del mailbox.unacknowledged[delivery_id]
        mailbox.leases = {
            holder: lease
            for holder, lease in mailbox.leases.items()
            if lease.delivery_id != delivery_id
        }
