"""The ways to read the key or the value of a raw record."""

import codecs
from collections.abc import Callable
from typing import Any, NamedTuple
from uuid import UUID

import msgspec
from lxml import etree
from msgspec import Raw

from operator_app.connectors.kafka.settings import Serde
from operator_app.core import codec, envelope, limits
from operator_app.core.causes.exchange import TOO_DEEP

UNDECODABLE = (ValueError, etree.XMLSyntaxError)  # msgspec's and Unicode's errors are ValueErrors

_skim = msgspec.json.Decoder(Raw).decode


class Reading(NamedTuple):
    """Each raises one of UNDECODABLE."""

    value: Callable[[bytes], Any]  # as a handler sees it
    subject: Callable[[bytes], str | None]  # a key as the id of its object
    data: Callable[[bytes], Raw | bytes]  # a value as JSON, or else as it is


def checked_json(content: bytes) -> Raw:
    """Proves it JSON without building its values."""
    content = content.removeprefix(codecs.BOM_UTF8)
    content.decode()  # msgspec does not look into the strings that it skips
    try:
        json: Raw = _skim(content)
    except RecursionError:
        raise TOO_DEEP(limit=limits.NESTING) from None
    envelope.check_nesting(content)
    return json


def _json(content: bytes) -> Any:
    return codec.decode(checked_json(content))


def _json_subject(content: bytes) -> str | None:
    value = _json(content)
    return value if value is None or isinstance(value, str) else codec.encode_text(value)


def _uuid(content: bytes) -> UUID:
    """Java's serializer writes a UUID as text, others as its 16 bytes."""
    return UUID(bytes=content) if len(content) == 16 else UUID(content.decode())


def _checked_xml(content: bytes) -> bytes:
    etree.fromstring(content)
    return content


SERDES: dict[Serde, Reading] = {
    "string": Reading(bytes.decode, bytes.decode, lambda text: Raw(codec.encode(text.decode()))),
    "bytes": Reading(bytes, bytes.hex, bytes),
    "uuid": Reading(_uuid, lambda id: str(_uuid(id)), lambda id: Raw(codec.encode(_uuid(id)))),
    "json": Reading(_json, _json_subject, checked_json),
    "xml": Reading(
        etree.fromstring,
        lambda xml: etree.tostring(etree.fromstring(xml), encoding="unicode"),
        _checked_xml,
    ),
    "ignore": Reading(lambda _: None, lambda _: None, lambda _: envelope.NO_DATA),
}
