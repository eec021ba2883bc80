"""Where reading stands in a partition, and how that is kept in the home."""

from collections.abc import Mapping
from typing import Any, Self

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from operator_app.core import codec
from operator_app.core.causes.kafka import PAST_THE_END, RECORDS_EXPIRED, TOPIC_RECREATED
from operator_app.core.problems import Problem

Place = tuple[str, int]  # a topic, and a partition's number in it


class Extent(Struct, frozen=True):
    """What the brokers hold of one partition."""

    topic: str
    partition: int
    topic_id: str  # empty where the brokers tell none
    first: int
    end: int  # up to here, no transaction is open
    written: int  # the end, open transactions included

    @property
    def place(self) -> Place:
        return self.topic, self.partition

    @property
    def key(self) -> str:
        """Its name among the channel's positions."""
        return f"{self.topic}/{self.partition}"


class Position(Struct, frozen=True, omit_defaults=True):
    offset: int  # the next to read
    topic_id: str = ""
    # Spans of offsets whose messages count as new although those offsets were read before.
    renewed: tuple[tuple[int, int], ...] = ()
    renewing: bool = False  # the operator's last move was to the start of the last span

    @property
    def text(self) -> str:
        return codec.encode_text(self)

    def edition(self, offset: int) -> int:
        """Tells the message now read at an offset from one that was read there earlier."""
        spans = enumerate(self.renewed, 1)
        return max((number for number, (start, end) in spans if start <= offset < end), default=0)

    def moved(self, offset: int, renew_until: int | None = None) -> Self:
        """The offsets from here up to `renew_until` will bring new messages."""
        renewed = self.renewed
        if self.renewing:  # whatever of that span is still unread is no longer asked for
            start, end = renewed[-1]
            renewed = (*renewed[:-1], (start, min(end, self.offset)))
        if renew_until is not None:
            renewed = (*renewed, (offset, renew_until))
        return replace(self, offset=offset, renewed=renewed, renewing=renew_until is not None)


stored = msgspec.json.Decoder(Position).decode


def locate(extent: Extent, positions: Mapping[str, str]) -> tuple[Position, Problem | None]:
    """Where reading goes on, with a warning if that is not where it left off."""
    beginning = Position(extent.first, extent.topic_id)
    if extent.key not in positions:
        return beginning, None
    position = stored(positions[extent.key])
    place: dict[str, Any] = {"topic": extent.topic, "partition": extent.partition}
    if position.topic_id and extent.topic_id and position.topic_id != extent.topic_id:
        return beginning, TOPIC_RECREATED.problem(**place)
    position = replace(position, topic_id=extent.topic_id or position.topic_id)
    if position.offset < extent.first:
        count = extent.first - position.offset
        warning = RECORDS_EXPIRED.problem(count=count, offset=extent.first, **place)
        return replace(position, offset=extent.first), warning
    if position.offset > extent.written:
        count = position.offset - extent.written
        warning = PAST_THE_END.problem(count=count, offset=extent.written, **place)
        # Other messages will get the offsets of the lost ones.
        return replace(position.moved(extent.written, position.offset), renewing=False), warning
    return position, None
