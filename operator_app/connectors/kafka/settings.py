"""A Kafka channel."""

import re
from typing import Annotated, Literal

from msgspec import Meta

from operator_app.core import limits
from operator_app.core.settings.base import ADVANCED, FILE, ChannelSettings, only_with

Serde = Literal["string", "bytes", "uuid", "json", "xml", "ignore"]
LONGEST_TOPIC = 249

_RAW = only_with("format", "raw")
_FOREIGN = only_with("format", "raw", "debezium")
_COLUMN_TYPE = re.compile(r"decimal\(-?\d{1,4}\)|date|json|time(stamp)?_[mun]s")
_TOPIC = re.compile(rf"[\w.-]{{1,{LONGEST_TOPIC}}}", re.ASCII)
_TOPIC_PREFIX = re.compile(r"[\w.-]{0,200}\*", re.ASCII)
_BROKER = re.compile(r"(?P<host>[\w.-]+|\[[0-9a-f:.]+\])(:(?P<port>\d{1,5}))?", re.IGNORECASE)


class KafkaSettings(ChannelSettings, frozen=True, kw_only=True, tag="kafka"):
    brokers: Annotated[
        str, Meta(title="Brokers", description="host:port, several with commas between them")
    ]
    topic: Annotated[
        str,
        Meta(
            title="Topic",
            description="With * at its end, all such topics are read, and each type is sent "
            "to its own",
        ),
    ]
    format: Annotated[
        Literal["envelope", "raw", "debezium"],
        Meta(title="Format", description="Nodes exchange envelopes; other programs write raw"),
    ] = "envelope"
    message_type: Annotated[
        str,
        Meta(
            max_length=limits.NAME_LENGTH,
            title="Type of raw messages",
            description="If empty, the topic's name",
            extra=_FOREIGN,
        ),
    ] = ""
    column_types: Annotated[
        dict[str, str],
        Meta(
            title="Types of columns",
            description="For events without a schema. Column = decimal(2), date, timestamp_us…",
            extra=only_with("format", "debezium"),
        ),
    ] = {}  # noqa: RUF012 - msgspec copies it
    key_serde: Annotated[Serde, Meta(title="Raw keys are", extra=_RAW)] = "string"
    value_serde: Annotated[Serde, Meta(title="Raw values are", extra=_RAW)] = "json"
    key_is_id: Annotated[
        bool,
        Meta(
            title="A raw key always means one object",
            description="Even in another topic, or when its natural key changes",
            extra=ADVANCED | _RAW,
        ),
    ] = False
    tls: Annotated[bool, Meta(title="Encrypt with TLS")] = False
    sasl: Annotated[
        Literal["none", "PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"], Meta(title="Sign in with SASL")
    ] = "none"
    user: Annotated[str, Meta(title="User")] = ""
    ca_file: Annotated[
        str,
        Meta(
            title="Company CA certificate",
            description="A PEM file, trusted instead of this computer's own certificates",
            extra=ADVANCED | FILE,
        ),
    ] = ""
    allow_unencrypted_password: Annotated[
        bool,
        Meta(
            title="Allow an unencrypted password",
            description="Lets SASL PLAIN go to other computers without TLS",
            extra=ADVANCED,
        ),
    ] = False
    send_topic: Annotated[
        str, Meta(title="Topic to send to", description="If not the one read", extra=ADVANCED)
    ] = ""
    type_topics: Annotated[
        dict[str, str],
        Meta(title="Topics for single types", description="Type = topic", extra=ADVANCED),
    ] = {}  # noqa: RUF012 - msgspec copies it
    service_topic: Annotated[
        str,
        Meta(
            title="Topic for receipts and comparing",
            description="The same at every node. If empty, nodes exchange only data",
            extra=ADVANCED | only_with("format", "envelope"),
        ),
    ] = "__exchange-operator"
    order_by: Annotated[
        Literal["partition", "key"],
        Meta(
            title="Order raw messages by",
            description="A failed message holds back the later ones of the same",
            extra=ADVANCED | _FOREIGN,
        ),
    ] = "partition"
    partitions: Annotated[
        tuple[Annotated[int, Meta(ge=0)], ...],
        Meta(title="Partitions to read", description="If none is listed, all", extra=ADVANCED),
    ] = ()
    duration: Annotated[
        float,
        Meta(
            ge=0,
            le=604800,
            title="Longest session, seconds",
            description="0: no limit",
            extra=ADVANCED,
        ),
    ] = 0.0
    hooks: Annotated[
        str,
        Meta(
            title="Hooks file",
            description="Python that runs before and after each partition",
            extra=ADVANCED | FILE,
        ),
    ] = ""

    def __post_init__(self) -> None:
        matches = [_BROKER.fullmatch(address) for address in self.addresses]
        if not matches or not all(m and 0 < int(m["port"] or 1) < 2**16 for m in matches):
            raise ValueError("`brokers` must be host:port, or several with commas between them")
        for name, topic in (("topic", self.topic), ("send_topic", self.send_topic or self.topic)):
            if not (_TOPIC.fullmatch(topic) or _TOPIC_PREFIX.fullmatch(topic)):
                raise ValueError(f"`{name}` may hold Latin letters, digits, . _ - and a final *")
        if not all(_TOPIC.fullmatch(topic) for topic in self.type_topics.values()):
            raise ValueError("a topic in `type_topics` may hold Latin letters, digits and . _ -")
        if self.service_topic and not _TOPIC.fullmatch(self.service_topic):
            raise ValueError("`service_topic` may hold Latin letters, digits and . _ -")
        if self.service_topic in (self.topic, self.send_topic or None, *self.type_topics.values()):
            raise ValueError("`service_topic` must not be a topic of the data")
        for column, kind in self.column_types.items():
            if not _COLUMN_TYPE.fullmatch(kind):
                raise ValueError(
                    f"`column_types.{column}` must be decimal(SCALE), date, json, or timestamp or "
                    "time with _ms, _us or _ns"
                )
        if self.format == "debezium" and self.direction == "send":
            raise ValueError("a channel with this `format` can only receive")
        if (self.sasl != "none") != bool(self.user):
            raise ValueError("`sasl` and `user` are set together or not at all")
        if self.ca_file and not self.tls:
            raise ValueError("`ca_file` needs `tls = true`")

    @property
    def may_carry_service(self) -> bool:
        return self.format == "envelope" and bool(self.service_topic)

    @property
    def sends(self) -> bool:
        return super().sends and self.format != "debezium"

    @property
    def is_foreign(self) -> bool:
        """Whether its records have no envelopes."""
        return self.format != "envelope"

    @property
    def addresses(self) -> list[str]:
        return re.findall(r"[^,;\s]+", self.brokers)
