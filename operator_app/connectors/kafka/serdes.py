"""The ways to read the key or the value of a raw record."""

import codecs
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple
from uuid import UUID

import msgspec
from lxml import etree
from msgspec import Raw

from operator_app.connectors.kafka.causes import SCHEMA_NOT_JSON
from operator_app.connectors.kafka.settings import Serde
from operator_app.core import codec, envelope, limits
from operator_app.core.causes.exchange import TOO_DEEP

UNDECODABLE = (ValueError, etree.XMLSyntaxError)  # msgspec's and Unicode's errors are ValueErrors

_skim = msgspec.json.Decoder(Raw).decode
_REGISTRY_PREFIX = 5  # a zero, which starts no JSON, and the four bytes of a schema's id


class Deserializer(NamedTuple):
    """Reads bytes in one format. Each function raises one of UNDECODABLE, or Trouble."""

    value: Callable[[bytes], Any]  # as a handler sees it
    subject: Callable[[bytes], str | None]  # a key as the id of its object
    data: Callable[[bytes], Raw | bytes]  # a value as JSON, or else as it is


def without_registry_prefix(content: bytes, is_key: bool = False) -> bytes:
    """The JSON behind a Schema Registry prefix, if there is one. Refuses Avro and Protobuf."""
    if len(content) <= _REGISTRY_PREFIX or content[0] != 0:
        return content
    json = content[_REGISTRY_PREFIX:]
    # One small number in Avro can be a digit in ASCII. As a key it still names one object.
    if is_key or json.lstrip().startswith((b"{", b"[", b'"', b"null")):
        with suppress(ValueError, RecursionError):
            _skim(json)
            return json
    raise SCHEMA_NOT_JSON(schema=int.from_bytes(content[1:_REGISTRY_PREFIX]))


def checked_json(content: bytes) -> Raw:
    """Proves it JSON without building its values."""
    content = without_registry_prefix(content).removeprefix(codecs.BOM_UTF8)
    content.decode()  # msgspec does not look into the strings that it skips
    try:
        json: Raw = _skim(content)
    except RecursionError:
        raise TOO_DEEP(limit=limits.NESTING) from None
    envelope.check_nesting(content)
    return json


def _json(content: bytes) -> Any:
    return codec.decode(checked_json(without_registry_prefix(content, is_key=True)))


def _json_subject(content: bytes) -> str | None:
    value = _json(content)
    return value if value is None or isinstance(value, str) else codec.encode_text(value)


def _uuid(content: bytes) -> UUID:
    """Java's serializer writes a UUID as text, others as its 16 bytes."""
    return UUID(bytes=content) if len(content) == 16 else UUID(content.decode())


def _checked_xml(content: bytes) -> bytes:
    etree.fromstring(content)
    return content


def _or_nothing(serde: Deserializer) -> Deserializer:
    """For a format in which no bytes are no value. What that means is for the handler to say."""
    return Deserializer(
        lambda content: serde.value(content) if content else None,
        serde.subject,
        lambda content: serde.data(content) if content else envelope.NO_DATA,
    )


def _as_json(value: object) -> Raw:
    return Raw(codec.encode(value))


def _xml_subject(xml: bytes) -> str:
    return etree.tostring(etree.fromstring(xml), encoding="unicode")


SERDES: dict[Serde, Deserializer] = {
    "string": Deserializer(bytes.decode, bytes.decode, lambda text: _as_json(text.decode())),
    "bytes": Deserializer(bytes, bytes.hex, bytes),
    "uuid": _or_nothing(
        Deserializer(_uuid, lambda id: str(_uuid(id)), lambda id: _as_json(_uuid(id)))
    ),
    "json": _or_nothing(Deserializer(_json, _json_subject, checked_json)),
    "xml": _or_nothing(Deserializer(etree.fromstring, _xml_subject, _checked_xml)),
    "ignore": Deserializer(lambda _: None, lambda _: None, lambda _: envelope.NO_DATA),
}
