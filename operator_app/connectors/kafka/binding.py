"""Reads and writes CloudEvents in Kafka records, in structured and in binary mode."""

from collections.abc import Mapping

from msgspec import structs

from operator_app.connectors.kafka.causes import BARE_TOMBSTONE
from operator_app.connectors.kafka.serdes import UNDECODABLE, checked_json, without_registry_prefix
from operator_app.core import codec, envelope
from operator_app.core.causes.exchange import BAD_ENVELOPE
from operator_app.core.envelope import Envelope

Headers = list[tuple[str, bytes | None]]

CONTENT_TYPE = "content-type"
STRUCTURED: Headers = [(CONTENT_TYPE, envelope.MEDIA_TYPE.encode())]

_PREFIX = "ce_"
_IN_THE_VALUE = ("data", "data_base64", "datacontenttype")


def read_event(value: bytes | None, headers: Headers, again: bool = False) -> Envelope:
    if value and headers == STRUCTURED:  # as nodes send it
        parse = envelope.reparse if again else envelope.parse
        return parse(without_registry_prefix(value))
    named = {name.lower(): text for name, text in headers if text}
    media_type = named.get(CONTENT_TYPE, b"").partition(b";")[0].strip().lower()
    if f"{_PREFIX}specversion" not in named or media_type.startswith(b"application/cloudevents"):
        if value is None:
            raise BARE_TOMBSTONE()
        return envelope.parse(without_registry_prefix(value))
    try:
        return _read_binary(value, named, media_type.decode())
    except UNDECODABLE as error:
        raise BAD_ENVELOPE(reason=error) from None


def headers_of(event: Envelope, media_type: str) -> Headers:
    """An event's attributes, to go beside its bare data."""
    attributes = structs.asdict(event) | {"deleted": "true" if event.is_deletion else None}
    if uri := envelope.uri_for(event.source):
        attributes |= {"source": uri, "sourcename": event.source}
    described: Headers = [
        (_PREFIX + name, str(value).encode())
        for name, value in attributes.items()
        if value is not None and name not in _IN_THE_VALUE
    ]
    return [(CONTENT_TYPE, media_type.encode()), *described]


def _read_binary(value: bytes | None, headers: Mapping[str, bytes], media_type: str) -> Envelope:
    attributes = {
        attribute: text.decode()
        for name, text in headers.items()
        if (attribute := name.removeprefix(_PREFIX)) != name and attribute not in _IN_THE_VALUE
    }
    event = envelope.parse(codec.encode(attributes))
    event.datacontenttype = media_type or None
    if value is None:
        return event  # one without data, which is a deletion only if it says so
    if media_type and not media_type.endswith(("/json", "+json")):
        event.data_base64 = value
    elif value:
        event.data = checked_json(value)
    return event
