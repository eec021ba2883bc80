"""What makes two deliveries the same message."""

import uuid
from typing import Any

import msgspec

from operator_app.core import codec
from operator_app.core.causes.exchange import BAD_ENVELOPE, NO_IDENTITY
from operator_app.core.envelope import Envelope
from operator_app.core.references import ALIASES, find_references
from operator_app.core.settings.types import TypeSettings
from operator_app.exchange.handling import mapping


def data_of(envelope: Envelope) -> Any:
    if envelope.data_base64 is not None:
        return envelope.data_base64
    try:
        return codec.decode(envelope.data)
    except msgspec.DecodeError as error:
        raise BAD_ENVELOPE(reason=error) from None


def local_data_of(envelope: Envelope, rules: TypeSettings) -> Any:
    data = data_of(envelope)
    if isinstance(data, dict) and mapping.changes_fields(rules):
        return mapping.to_local(data, rules)
    return data


def natural_id(envelope: Envelope, rules: TypeSettings) -> str | None:
    """An id made of the natural key, for where the sender gives none."""
    if rules.natural_keys:
        for key in mapping.natural_keys(local_data_of(envelope, rules), rules):
            return _as_id(codec.encode([envelope.source, mapping.token_of(envelope.type, key)]))
    return None


def message_id(envelope: Envelope, rules: TypeSettings, whole: bool, position: str | None) -> str:
    """With the source, the idempotency key. `position` is the channel's name for the delivery.

    A whole state can do no harm twice, so there "Send again" and a return to an earlier state
    count as new messages.
    """
    if id := envelope.id if whole else envelope.repeats or envelope.id:
        return id
    if not (whole and position) and (id := natural_id(envelope, rules)):
        return id
    if position:
        return _as_id(position.encode())
    raise NO_IDENTITY(type=envelope.type)


def key_of(source: str, id: str) -> bytes:
    return codec.digest(f"{source}\0{id}".encode())


def digest_of(envelope: Envelope) -> bytes:
    head = f"{envelope.type}\0{envelope.subject}\0{envelope.is_deletion:d}".encode()
    return codec.digest(b"".join((head, envelope.data_base64 or b"", envelope.data)))


def say_the_same(first: Envelope, second: Envelope) -> bool:
    """Also where a hub has spaced or ordered the JSON anew, or the sender knows more ids by now."""
    return _gist(first) == _gist(second)


def _gist(envelope: Envelope) -> object:
    data = data_of(envelope)
    for reference in find_references(data):
        reference.pop(ALIASES, None)
    return envelope.type, envelope.subject, envelope.is_deletion, data


def _as_id(content: bytes) -> str:
    return str(uuid.UUID(bytes=codec.digest(content), version=5))
