"""Carries service messages through a hub that says, with its token, that it can."""

from collections.abc import Callable

import msgspec

from operator_app.connectors.hub.client import HubClient
from operator_app.core.causes.peers import NO_SERVICE, SERVICE_TYPE_REFUSED
from operator_app.core.service import ServiceBatch, ServiceLink, ServiceMessage, ServiceReader

LIMITED = 422

_decode_batch = msgspec.json.Decoder(ServiceBatch).decode


class HubServiceLink(ServiceLink):
    def __init__(self, client: HubClient, reader: Callable[[], ServiceReader]) -> None:
        self._client = client
        self._reader = reader

    def send(self, message: ServiceMessage) -> None:
        reply = self._client.call(
            "POST",
            _path(self._client),
            params={"kind": message.kind, "recipient": message.recipient, "about": message.about},
            headers={"Content-Type": "application/octet-stream"},
            body=message.body,
            accept=(204, LIMITED),
        )
        if reply.status == LIMITED:
            raise SERVICE_TYPE_REFUSED(node=message.recipient, type=message.about)

    def reader(self) -> ServiceReader:
        return self._reader()


class HubServiceReader(ServiceReader):
    def __init__(self, polls: HubClient, long_poll: int, timeout: float) -> None:
        self._polls = polls
        self._long_poll = long_poll
        self._timeout = timeout

    def read(self, position: int, wait: bool) -> ServiceBatch:
        seconds = self._long_poll if wait else 0
        reply = self._polls.call(
            "GET",
            _path(self._polls),
            params={"position": position, "timeout": seconds},
            seconds=seconds + self._timeout,
        )
        return _decode_batch(reply.body)

    def interrupt(self) -> None:
        self._polls.interrupt()

    def close(self) -> None:
        self._polls.close()


def _path(client: HubClient) -> str:
    if client.login.credentials(client).token_reply.get("service_messages") is not True:
        raise NO_SERVICE()
    return "/service"
