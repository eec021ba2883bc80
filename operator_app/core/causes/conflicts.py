"""Conflicts, and the operator's answers to them."""

from operator_app.core.problems import Cause, Kind

CONFLICTS_OPEN = Cause(
    "conflicts_open",
    Kind.FAULT,
    "Conflicts to settle: {count}",
    "Two systems gave one field different values. The Errors page shows both, and settles them.",
)
NO_SUCH_CONFLICT = Cause(
    "no_such_conflict",
    Kind.REFUSAL,
    "There is no open conflict {id}",
    "It may have been settled meanwhile.",
)
NOT_A_SIDE = Cause(
    "not_a_side",
    Kind.REFUSAL,
    "“{node}” is no side in these conflicts",
    "Choose one of: {sides}.",
)
DELETION_HAS_NO_OWNER = Cause(
    "deletion_has_no_owner",
    Kind.REFUSAL,
    "No side can always win where a deletion meets an edit",
    "Settle these conflicts without making it a rule.",
)
CONFLICTS_SEEN = Cause("conflicts_seen", Kind.NOTICE, "Conflicts left as they are: {count}")
CONFLICTS_SETTLED = Cause(
    "conflicts_settled", Kind.NOTICE, "Conflicts settled with the values of {node}: {count}"
)
OWNER_ELSEWHERE = Cause(
    "owner_elsewhere",
    Kind.NOTICE,
    "{node} is not in this home, so it does not own the field yet",
    "For it always to win, add the field to “Fields that this node owns” in its own settings.",
)
NO_TWIN = Cause(
    "no_twin",
    Kind.REFUSAL,
    "None of these messages has failed because its sender has two objects with one key",
)
TWINS_KEPT_APART = Cause(
    "twins_kept_apart", Kind.NOTICE, "Objects kept apart from another with their key: {count}"
)
TWINS_JOINED = Cause(
    "twins_joined", Kind.NOTICE, "Objects linked to another with their key: {count}"
)
