"""What comparing and repairing can find, and why two sides may not be comparable."""

from operator_app.core.problems import Cause, Kind

SIDES_DIFFER = Cause(
    "sides_differ",
    Kind.FAULT,
    "Differences between the systems: {count}",
    "The Compare page lists them, and repairs them from the side that you name.",
)
FOUND_EQUAL = Cause("found_equal", Kind.NOTICE, "The systems were compared and found equal")
REPAIR_QUEUED = Cause(
    "repair_queued",
    Kind.NOTICE,
    "Repair from “{node}”: {create} to create, {change} to change, {delete} to delete",
)

NOTHING_TO_COMPARE = Cause(
    "nothing_to_compare",
    Kind.REFUSAL,
    "There is no other node to compare with",
    "Another node becomes known once both have been connected to the same hub or Kafka.",
)
TYPE_NOT_EXCHANGED = Cause(
    "type_not_exchanged",
    Kind.REFUSAL,
    "No two nodes exchange the type {type}",
    "Check how its name is spelt, and its direction in the settings.",
)
COMPARISON_RUNS = Cause(
    "comparison_runs",
    Kind.OUTAGE,
    "Another comparison is running",
    "Wait until it has ended.",
    may_blame=False,
)
COMPARISON_CANCELLED = Cause(
    "comparison_cancelled", Kind.OUTAGE, "The comparison was cancelled", may_blame=False
)
NEEDS_ENGINE = Cause(
    "needs_engine",
    Kind.OUTAGE,
    "“{node}” can be reached only while the exchange is running",
    "Start the exchange here and there.",
    may_blame=False,
)
NO_ANSWER = Cause(
    "no_answer",
    Kind.OUTAGE,
    "“{node}” does not answer",
    "Check that the exchange is running there.",
    may_blame=False,
)
NOT_CAUGHT_UP = Cause(
    "not_caught_up",
    Kind.OUTAGE,
    "“{node}” has not taken in all that is waiting for it",
    "Until then, a difference cannot be told from a change on its way. Check that its channel "
    "is not paused, and compare again later.",
    may_blame=False,
)
BAD_COMPARE_MESSAGE = Cause(
    "bad_compare_message",
    Kind.REFUSAL,
    "A message from “{node}” about a comparison is not understood",
    "Update the program at both nodes.",
)

NODE_NOT_COMPARABLE = Cause(
    "node_not_comparable",
    Kind.NOTICE,
    "“{node}” is an older version or another program, and cannot be compared",
)
TYPE_NOT_LISTABLE = Cause(
    "type_not_listable", Kind.NOTICE, "The system of “{node}” cannot list these objects"
)
TYPE_HAS_HANDLER = Cause(
    "type_has_handler",
    Kind.NOTICE,
    "A handler at “{node}” treats these messages as events",
    "If each message tells all about its object, declare the handler with whole_state=True.",
)
TYPE_NOT_ALLOWED = Cause(
    "type_not_allowed",
    Kind.NOTICE,
    "The hub does not let “{node}” receive this type",
    "If that node sends the type, compare at the node that receives it.",
)
