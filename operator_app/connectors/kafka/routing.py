"""Chooses the topic that a message goes to, and makes a Kafka record of it."""

import re
from typing import NamedTuple

from operator_app.connectors.kafka import binding
from operator_app.connectors.kafka.binding import Headers
from operator_app.connectors.kafka.records import OUR_MARK
from operator_app.connectors.kafka.settings import LONGEST_TOPIC, KafkaSettings
from operator_app.core import codec, envelope
from operator_app.core.channel import Outgoing

# A topic's name is ASCII, and most of 1C's types are not.
_CYRILLIC = "абвгдеёжзийклмнопрстуфхцчшщъыьэюя"
_LATIN = "a,b,v,g,d,e,e,zh,z,i,y,k,l,m,n,o,p,r,s,t,u,f,kh,ts,ch,sh,shch,,y,,e,yu,ya"
_SMALL = dict(zip(_CYRILLIC, _LATIN.split(","), strict=True))
_TO_LATIN = str.maketrans(_SMALL | {ru.upper(): en.capitalize() for ru, en in _SMALL.items()})
_FRAMING = 200  # bytes of a record, and of the batch around it
_FORBIDDEN = re.compile(r"[^\w.-]", re.ASCII)
_TEXT_MEDIA_TYPES = {"string": "text/plain", "uuid": "text/plain", "xml": "application/xml"}


class OutgoingRecord(NamedTuple):
    topic: str
    key: str
    value: bytes | None
    headers: Headers

    @property
    def size(self) -> int:
        """No less than it takes in a record batch."""
        headers = sum(len(name) + len(value or b"") + 10 for name, value in self.headers)
        return len(self.key.encode()) + len(self.value or b"") + headers + _FRAMING


def topic_of(type: str, settings: KafkaSettings) -> str:
    topic = settings.type_topics.get(type) or settings.send_topic or settings.topic
    if not topic.endswith("*"):
        return topic
    return (topic[:-1] + _FORBIDDEN.sub("_", type.translate(_TO_LATIN)))[:LONGEST_TOPIC]


def pack(message: Outgoing, settings: KafkaSettings) -> OutgoingRecord:
    """Raises Trouble if a raw record is wanted and the body is no envelope."""
    topic, body = topic_of(message.type, settings), envelope.with_uri_source(message.body)
    if settings.format == "envelope":
        return OutgoingRecord(topic, message.key, body, binding.STRUCTURED)
    event = envelope.parse(body)
    value: bytes | None = bytes(event.data)
    media_type = "application/json"
    if event.is_deletion:
        value = None
    elif event.data_base64 is not None:
        value, media_type = event.data_base64, event.datacontenttype or "application/octet-stream"
    elif settings.value_serde in _TEXT_MEDIA_TYPES and isinstance(
        text := codec.decode(event.data), str
    ):
        value, media_type = text.encode(), _TEXT_MEDIA_TYPES[settings.value_serde]
    return OutgoingRecord(
        topic, message.key, value, [*binding.headers_of(event, media_type), OUR_MARK]
    )
