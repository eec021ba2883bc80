"""Derives the ids and digests by which a message is recognised when it comes again."""

import uuid
from contextlib import suppress
from typing import Any

import msgspec

from operator_app.core import codec
from operator_app.core.causes.exchange import BAD_ENVELOPE, NO_IDENTITY
from operator_app.core.envelope import BareRecord, Envelope, name_of, parse_version
from operator_app.core.mapping import Mapped
from operator_app.core.mapping.paths import copied
from operator_app.core.problems import Trouble
from operator_app.core.references import ALIASES, comparable, find_references
from operator_app.core.settings.types import TypeSettings
from operator_app.exchange.handling import mapping


def data_of(envelope: Envelope) -> Any:
    if envelope.data_base64 is not None:
        return envelope.data_base64
    try:
        return codec.decode(envelope.data)
    except msgspec.DecodeError as error:
        raise BAD_ENVELOPE(reason=error) from None


def map_data(envelope: Envelope, rules: TypeSettings) -> tuple[Any, Mapped | None]:
    """The data with local names and values, and what the mapping says of it if there is one."""
    data = data_of(envelope)
    if not (rules.mapping.changes_incoming and isinstance(data, dict)) or envelope.is_deletion:
        return _named_locally(data, rules), None
    mapped = rules.mapping.to_local(data, envelope.subject or "")
    return mapped.data, mapped


def local_data_of(envelope: Envelope, rules: TypeSettings) -> Any:
    return map_data(envelope, rules)[0]


def _named_locally(data: Any, rules: TypeSettings) -> Any:
    """A deletion may carry a key, and too little else to be mapped in full."""
    if rules.mapping.changes_incoming and isinstance(data, dict):
        with suppress(Trouble):
            return rules.mapping.to_local(copied(data)).data
    return data


def message_id(envelope: Envelope, rules: TypeSettings, whole: bool, position: str | None) -> str:
    """The id that, with the source, is a message's idempotency key. Raises Trouble.

    `position` names the delivery, for a message that states no id.
    """
    if id := id_in_data(envelope, rules, whole) or envelope_id(envelope, whole):
        return id
    if position:
        return as_id(envelope.place if isinstance(envelope, BareRecord) else position)
    if id := object_id(envelope, rules, whole):
        return id
    raise NO_IDENTITY(type=envelope.type)


def envelope_id(envelope: Envelope, whole: bool) -> str | None:
    """A whole state can do no harm twice, so there "Send again" counts as a new message."""
    return envelope.id if whole else envelope.repeats or envelope.id


def id_in_data(envelope: Envelope, rules: TypeSettings, whole: bool) -> str | None:
    """An id made of the type's `idempotency_key`, if the data holds all its fields."""
    if not rules.idempotency_key or (envelope.id and envelope.id == envelope.repeats):
        return None  # the second: the operator has asked to apply it again
    if whole and parse_version(envelope.version) is not None:
        return None  # its version says whether it is news
    data = local_data_of(envelope, rules)
    if not isinstance(data, dict):
        return None
    values = [comparable(data.get(field)) for field in rules.idempotency_key]
    return None if None in values else as_id(codec.encode_text([envelope.type, *values]))


def object_id(envelope: Envelope, rules: TypeSettings, whole: bool) -> str | None:
    """Names the object that a message is about, by its subject or its natural key."""
    by_subject = f"object/{envelope.type}/{envelope.subject}" if envelope.subject else None
    if isinstance(envelope, BareRecord):  # equal records under one key can be two sales of a till
        return None if whole or envelope.id else natural_id(envelope, rules)
    if envelope.id or (whole and by_subject):
        return by_subject
    return natural_id(envelope, rules) or by_subject


def natural_id(envelope: Envelope, rules: TypeSettings, first_only: bool = False) -> str | None:
    """An id made of the first natural key that the data fills."""
    if rules.natural_keys:
        for key in mapping.natural_keys(local_data_of(envelope, rules), rules):
            if first_only and tuple(key) != rules.natural_key:
                break
            return as_id(codec.encode_text([envelope.source, mapping.token_of(envelope.type, key)]))
    return None


def id_under_key(envelope: Envelope, rules: TypeSettings) -> str | None:
    """Tells apart the objects that share a bare record's key, such as the receipts of a till."""
    if not (rules.natural_key and isinstance(envelope, BareRecord)) or envelope.key_is_id:
        return None
    return natural_id(envelope, rules, first_only=True)


def subject_of(envelope: Envelope, rules: TypeSettings, at_intake: str) -> str:
    """The object's id at the sender. `at_intake` is empty if the message was unreadable then."""
    if not (isinstance(envelope, BareRecord) and envelope.subject):
        return envelope.subject or at_intake
    if not at_intake and (id := id_under_key(envelope, rules)):
        return name_of(f"{envelope.subject}/{id}")
    return at_intake or envelope.subject


def key_of(source: str, id: str) -> bytes:
    return codec.digest(f"{source}\0{id}".encode())


def digest_of(envelope: Envelope) -> bytes:
    head = f"{envelope.type}\0{envelope.subject}\0{envelope.is_deletion:d}".encode()
    return codec.digest(b"".join((head, envelope.data_base64 or b"", envelope.data)))


def have_equal_data(first: Envelope, second: Envelope) -> bool:
    """Also where a hub has spaced or ordered the JSON anew, or the sender knows more ids by now."""
    return _content(first) == _content(second)


def as_id(text: str) -> str:
    return str(uuid.UUID(bytes=codec.digest(text.encode()), version=5))


def _content(envelope: Envelope) -> object:
    data = data_of(envelope)
    for reference in find_references(data):
        reference.pop(ALIASES, None)
    return envelope.type, envelope.is_deletion, data
