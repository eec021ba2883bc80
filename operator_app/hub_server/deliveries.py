"""Long polls, and the deliveries that are out and not yet acknowledged.

A receiver has one delivery at a time. When it asks again without acknowledging, it has died or
the reply was lost, so the same messages are offered again at once.
"""

import asyncio
import secrets
import time
from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import IO, NamedTuple

from operator_app.core import envelope
from operator_app.core.clock import Clock
from operator_app.core.problems import Trouble
from operator_app.hub_server.messages import Messages
from operator_app.hub_server.workers import Workers

MAX_BATCH = 1000
LEASE_SECONDS = 60  # after which a client's other receivers may have a delivery's messages
REMEMBERED_DELIVERIES = 128  # for each client; an older one can no longer be acknowledged
LOOK_SECONDS = 1.0  # between two looks for a client that has left or a lease that has ended


class Poll(NamedTuple):
    client: str
    receiver: str
    most: int | None  # at most so many envelopes in an array, or else one on its own
    is_node: bool  # or else another program, which is owed a source that CloudEvents allows
    reply: IO[bytes]  # gets the envelopes


class _Lease(NamedTuple):
    delivery_id: str
    keys: set[str]
    ends: float


class _Mailbox:
    """One client's waiting polls, and the deliveries that its receivers hold."""

    def __init__(self) -> None:
        self.lock = asyncio.Lock()
        self.leases: dict[str, _Lease] = {}  # by receiver
        self.unacknowledged: dict[str, list[int]] = {}  # by delivery id
        self.polls: set[asyncio.Event] = set()

    def wake(self) -> None:
        for poll in self.polls:
            poll.set()

    def forget(self, delivery_id: str) -> None:
        del self.unacknowledged[delivery_id]
        self.leases = {
            holder: lease
            for holder, lease in self.leases.items()
            if lease.delivery_id != delivery_id
        }


class Deliveries:
    """Hands stored messages to polls. Only the server's event loop may call it."""

    def __init__(self, messages: Messages, workers: Workers, clock: Clock) -> None:
        self._messages = messages
        self._workers = workers
        self._clock = clock
        self._mailboxes: defaultdict[str, _Mailbox] = defaultdict(_Mailbox)
        self._closed = False

    def wake(self, source: str, recipients: Collection[str | None]) -> None:
        """Tells polls of new messages. A recipient of None is every client but the source."""
        for client, mailbox in self._mailboxes.items():
            if client in recipients or (None in recipients and client != source):
                mailbox.wake()

    async def wait_for(
        self, poll: Poll, seconds: float, is_wanted: Callable[[], bool]
    ) -> str | None:
        """Fills the poll's reply and returns the delivery's id, or None if nothing came."""
        mailbox = self._mailboxes[poll.client]
        ends = time.monotonic() + seconds
        woken = asyncio.Event()
        mailbox.polls.add(woken)
        try:
            while not self._closed:
                if delivery_id := await self._take(mailbox, poll):
                    return delivery_id
                if (left := ends - time.monotonic()) <= 0:
                    break
                with suppress(TimeoutError):
                    async with asyncio.timeout(min(left, LOOK_SECONDS)):
                        await woken.wait()
                woken.clear()
                if not is_wanted():
                    break
            return None
        finally:
            mailbox.polls.discard(woken)

    async def acknowledge(self, client: str, delivery_id: str) -> None:
        """An unknown id is no error: it may be a repeat, or from before a restart."""
        mailbox = self._mailboxes[client]
        async with mailbox.lock:
            if not (seqs := mailbox.unacknowledged.get(delivery_id)):
                return
            await self._workers.write(0, self._messages.acknowledge, client, seqs)
            mailbox.forget(delivery_id)
        mailbox.wake()

    def close(self) -> None:
        """Ends every long poll."""
        self._closed = True
        for mailbox in self._mailboxes.values():
            mailbox.wake()

    async def _take(self, mailbox: _Mailbox, poll: Poll) -> str | None:
        async with mailbox.lock:
            now = self._clock.steady()
            mailbox.leases = {
                holder: lease
                for holder, lease in mailbox.leases.items()
                if holder != poll.receiver and now < lease.ends
            }
            if not self._messages.any_waits_for(poll.client):  # quicker than a trip to a thread
                return None
            held_keys = {key for lease in mailbox.leases.values() for key in lease.keys}
            seqs, keys = await self._workers.read(self._fill, poll, held_keys)
            if not seqs:
                return None
            delivery_id = secrets.token_hex(16)
            mailbox.leases[poll.receiver] = _Lease(delivery_id, keys, now + LEASE_SECONDS)
            mailbox.unacknowledged[delivery_id] = seqs
            if len(mailbox.unacknowledged) > REMEMBERED_DELIVERIES:
                mailbox.forget(next(iter(mailbox.unacknowledged)))
            return delivery_id

    def _fill(self, poll: Poll, held_keys: set[str]) -> tuple[list[int], set[str]]:
        batch = self._messages.oldest(poll.client, min(poll.most or 1, MAX_BATCH), held_keys)
        if batch.seqs:
            joined = b",".join(
                batch.bodies if poll.is_node else map(_with_uri_source, batch.bodies)
            )
            for part in (b"[", joined, b"]") if poll.most else (joined,):
                poll.reply.write(part)
        return batch.seqs, batch.keys


def _with_uri_source(body: bytes) -> bytes:
    try:
        return envelope.with_uri_source(body)
    except (Trouble, ValueError, TypeError, LookupError):  # odd data must not block the delivery
        return body
