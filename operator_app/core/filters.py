"""What the operator is looking for, in one shape for every queue."""

from msgspec import Struct

from operator_app.core.problems import Translate
from operator_app.core.states import Queue, State


class Filter(Struct, frozen=True, kw_only=True):
    """A message matches if it meets every condition that is set."""

    ids: tuple[int, ...] = ()
    local_node: str | None = None  # whose messages; None for those of every node of the home
    queue: Queue | None = None
    states: frozenset[State] = frozenset()
    channel: str = ""
    type: str = ""
    since: float | None = None  # the message came, waited or was worked on between these two
    until: float | None = None
    cause: str = ""  # the signature of a group of errors
    search: str = ""  # in ids, error texts and bodies, whatever the case
    translate: Translate = str  # the language in which the operator reads error texts


class ObjectName(Struct, frozen=True):
    type: str  # the local name
    id: str
    node: str = ""  # whose id it is, unless it is the local one
    local_node: str | None = None  # which node of the home is the local one, if not the caller's
