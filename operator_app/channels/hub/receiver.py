"""Long polls, and acknowledgements."""

from collections.abc import Callable, Mapping

import msgspec
from msgspec import Raw

from operator_app.channels.hub.access import Access, as_outage
from operator_app.channels.hub.dialect import JSON, Delivered, Dialect
from operator_app.core import codec
from operator_app.core.causes.http import NO_DELIVERY_ID
from operator_app.core.channel import Delivery, Received, Receiver
from operator_app.core.problems import Trouble
from operator_app.core.settings.hub import HubSettings

LARGEST_BATCH = 1000
NOTHING = (204, 408)
ACKNOWLEDGED = (200, 202, 204, 409, 410)  # the last two: too late, so it will come again

_split = msgspec.json.Decoder(list[Raw]).decode


class HubReceiver(Receiver):
    def __init__(
        self,
        slot: int,
        settings: HubSettings,
        polls: Access,
        acks: Access,  # the channel's, which an interrupt leaves alone
        dialect: Callable[[], Dialect],
    ) -> None:
        self._settings = settings
        self._polls = polls
        self._acks = acks
        self._dialect = dialect
        self._headers = {"Receiver-Id": str(slot)}

    def receive(self, positions: Mapping[str, str], wait: bool) -> Received:
        try:
            return self._poll(self._settings.long_poll if wait else 0)
        except Trouble:
            if self._polls.interrupted.is_set():
                return Received()
            raise

    def ack(self, receipt: Delivered) -> None:
        dialect = self._dialect()
        if dialect.shapes_ack:
            body = dialect.ack(receipt)
        elif delivery_id := receipt.headers.get("Delivery-Id"):
            body = codec.encode({"delivery_id": delivery_id})
        else:
            raise NO_DELIVERY_ID(address=self._acks.address)
        path = self._settings.ack_path
        with as_outage(path):
            self._acks.call(
                "POST", path, headers={"Content-Type": JSON}, body=body, accept=ACKNOWLEDGED
            )

    def interrupt(self) -> None:
        self._polls.interrupt()

    def close(self) -> None:
        self._polls.close()

    def _poll(self, seconds: int) -> Received:
        settings, dialect = self._settings, self._dialect()
        params = {"timeout": seconds}
        if not dialect.decodes and (max_batch := self._polls.max_batch()) > 1:
            params["max"] = min(max_batch, LARGEST_BATCH)
        with as_outage(settings.receive_path):
            reply = self._polls.call(
                "GET",
                settings.receive_path,
                params=params,
                headers=self._headers,
                accept=(200, *NOTHING),
                seconds=seconds + settings.timeout,
            )
        if reply.status in NOTHING or not (reply.body or "Delivery-Id" in reply.headers):
            return Received(drained=True)
        bodies = _bodies(reply.body) if "max" in params else [reply.body]
        if not bodies:
            return Received(drained=True)
        meta = dialect.meta(reply.headers)
        receipt = Delivered(reply.body, reply.headers)
        return Received([Delivery(body, meta) for body in bodies], receipt)


def _bodies(reply: bytes) -> list[bytes]:
    try:
        return [bytes(body) for body in _split(reply)]
    except (msgspec.DecodeError, RecursionError):
        return [reply]  # one envelope, or something unreadable that is to be kept whole
