"""Defines service messages: what nodes tell each other about the exchange itself.

They travel beside a channel's data, where only a node that understands them looks. One may be
lost, repeated or days old.
"""

from abc import ABC, abstractmethod

from msgspec import Struct

from operator_app.core.envelope import Name

LARGEST_BODY = 900_000  # fits a Kafka record under the brokers' default limit
KEEP_SECONDS = 7 * 86400  # for a node that is switched off
HELLO = "hello"  # the one kind that goes to every node. It has no body


class ServiceMessage(Struct, frozen=True, omit_defaults=True):
    source: Name
    kind: Name
    body: bytes = b""
    recipient: str = ""  # empty for a hello
    about: str = ""  # the type whose data it reveals, as envelopes name it
    sent: float = 0.0  # by the hub's clock, or the record's time in Kafka


class ServiceBatch(Struct):
    messages: list[ServiceMessage]
    position: int  # from which the next batch is read
    drained: bool


class ServiceReader(ABC):
    """One thread's reading end. Only `interrupt` is called from another thread."""

    @abstractmethod
    def read(self, position: int, wait: bool) -> ServiceBatch:
        """The next messages, among which may be some for other nodes. Raises Trouble."""

    @abstractmethod
    def interrupt(self) -> None: ...

    @abstractmethod
    def close(self) -> None: ...


class ServiceLink(ABC):
    """A channel's way for service messages. All threads share it."""

    @abstractmethod
    def send(self, message: ServiceMessage) -> None:
        """Raises Trouble, also where the other side turns out to carry no such messages."""

    @abstractmethod
    def reader(self) -> ServiceReader: ...
