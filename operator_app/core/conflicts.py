"""A conflict: two nodes hold different values of one field, and the operator has to know."""

from enum import StrEnum

from msgspec import Struct

EXISTS = "$exists"  # stands among an object's fields for whether it is there or deleted


class ConflictKind(StrEnum):
    BOTH_EDITED = "both_edited"  # neither knew of the other's edit; the later one is in force
    FIRST_MEETING = "first_meeting"  # two existing objects were linked; each keeps its value
    ENDLESS_REPLIES = (
        "endless_replies"  # each system rewrites the other's value; each keeps its own
    )


class Conflict(Struct, kw_only=True):
    """Values are JSON with local names and ids. For EXISTS they are the whole object, or null."""

    kind: ConflictKind
    field: str
    other_node: str
    ours: bytes
    theirs: bytes
    ours_is_kept: bool
    their_version: str  # of the field, which a settlement has to outrank
    token: bytes = b""  # equal at both nodes, so that one home shows the conflict once
