"""Tells by versions which of two edits wins, and by digests whether there was an edit at all."""

from operator_app.core import codec
from operator_app.core.envelope import Version, parse_version
from operator_app.store.objects import Known

_GONE = codec.digest(b"")


def digest_of(content: bytes | None) -> bytes:
    return _GONE if content is None else codec.digest(content)


def following(known: Known, edited: int) -> int:
    """The version of a local edit made at that millisecond."""
    return max(int(parse_version(known.version) or 0) + 1, edited)


def rank(version: str | int | None, source: str) -> tuple[Version, str] | None:
    """The higher rank wins. A version that is no number has none, and neither wins nor loses."""
    number = parse_version(version)
    return None if number is None else (number, source)
