"""One message on the wire: a CloudEvents 1.0 event in structured JSON."""

import codecs
from decimal import Decimal
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Raw, Struct

from operator_app.core import codec, limits
from operator_app.core.causes.exchange import BAD_ENVELOPE, TOO_DEEP, TOO_LARGE

MEDIA_TYPE = "application/cloudevents+json"
BATCH_MEDIA_TYPE = "application/cloudevents-batch+json"
NO_DATA = Raw(b"null")

Name = Annotated[str, Meta(min_length=1, max_length=limits.NAME_LENGTH)]
OptionalName = Annotated[str, Meta(max_length=limits.NAME_LENGTH)] | None
Alias = tuple[Name, Name, Name]  # node, type, id
Version = int | Decimal


class Envelope(Struct, kw_only=True, omit_defaults=True, gc=False):
    specversion: Literal["1.0"]
    id: OptionalName = None
    source: Name
    type: Name
    subject: OptionalName = None
    time: str | None = None
    partitionkey: OptionalName = None
    recipient: OptionalName = None
    version: Annotated[str, Meta(pattern=r"^[0-9]{1,40}(\.[0-9]{1,40})?\Z")] | int | None = None
    deleted: bool | Literal["true", "false"] = False  # header-borne attributes are all text
    aliases: str | None = None
    repeats: OptionalName = None  # "Send again": the id of the envelope that first had this version
    datacontenttype: str | None = None
    data_base64: bytes | None = None
    data: Raw = NO_DATA  # left as JSON text until someone needs its values

    @property
    def key(self) -> str:
        """Messages of one sender with one key are handled in order."""
        return self.partitionkey or f"{self.type}/{self.subject or self.id}"

    @property
    def is_deletion(self) -> bool:
        return self.deleted is True or self.deleted == "true"

    def known_ids(self) -> list[Alias]:
        return _decode_aliases(self.aliases) if self.aliases else []


_decode = msgspec.json.Decoder(Envelope).decode
_decode_aliases = msgspec.json.Decoder(list[Alias]).decode


def parse(body: bytes) -> Envelope:
    """Reads an envelope, or raises Trouble that says why it is none."""
    check_size(body)
    try:
        body.decode()  # msgspec does not look into the strings of data that it skips
        envelope = _decode(body.removeprefix(codecs.BOM_UTF8))
        envelope.known_ids()
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise BAD_ENVELOPE(reason=error) from None
    except RecursionError:
        raise TOO_DEEP(limit=limits.NESTING) from None
    check_nesting(body, around=1)
    return envelope


def parse_version(text: str | int | None) -> Version | None:
    if isinstance(text, str):
        return Decimal(text) if "." in text else int(text)
    return text


def is_older(version: str | int | None, than: str | int | None) -> bool:
    """False where either has no version: then the order of arrival decides."""
    first, second = parse_version(version), parse_version(than)
    return first is not None and second is not None and first < second


def check_size(body: bytes) -> None:
    if len(body) > limits.MESSAGE_BYTES:
        raise TOO_LARGE(limit=limits.MESSAGE_BYTES // 2**20)


def check_nesting(json: bytes, around: int = 0) -> None:
    """Refuses JSON that nests too deep, not counting the levels `around` the data."""
    if json.count(b"{") + json.count(b"[") <= limits.NESTING:
        return
    try:
        level: list[Any] = [codec.decode(json.removeprefix(codecs.BOM_UTF8))]
    except msgspec.DecodeError as error:
        raise BAD_ENVELOPE(reason=error) from None
    except RecursionError:
        raise TOO_DEEP(limit=limits.NESTING) from None
    for _ in range(limits.NESTING + around):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
        if not level:
            return
    raise TOO_DEEP(limit=limits.NESTING)
