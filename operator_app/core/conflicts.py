"""A conflict: two nodes hold different values of one field, and the operator has to know."""

from enum import StrEnum

from msgspec import Struct

EXISTS = "$exists"  # stands among an object's fields for whether it is there or deleted
DELETION_MARK = "DeletionMark"  # the field in which 1C says that an object is deleted


class ConflictKind(StrEnum):
    BOTH_EDITED = "both_edited"  # neither knew of the other's edit; the later one is in force
    FIRST_MEETING = "first_meeting"  # two existing objects were linked; each keeps its value
    ENDLESS_REPLIES = "endless_replies"  # each system rewrites the other's; each keeps its own
    EDITED_SINCE = "edited_since"  # the operator's choice ("theirs") met a still later edit

    @property
    def leaves_both(self) -> bool:
        """Whether each side holds its own value until the operator decides."""
        return self in (ConflictKind.FIRST_MEETING, ConflictKind.ENDLESS_REPLIES)


class Conflict(Struct, kw_only=True, gc=False):
    """Values are JSON with local names and ids. For EXISTS they are the whole object, or null."""

    kind: ConflictKind
    field: str
    other_node: str
    ours: bytes
    theirs: bytes
    ours_is_kept: bool
    their_version: str  # of the field; a settlement has to outrank both versions
    our_version: str = ""
    our_node: str = ""  # set where "ours" is a third node's edit
    token: bytes = b""  # equal at both nodes, so that one home shows the conflict once
