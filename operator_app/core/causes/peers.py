"""What can happen between nodes of different homes, and what they report of each other."""

from operator_app.core.problems import Cause, Kind

NO_SERVICE = Cause(
    "no_service",
    Kind.REFUSAL,
    "This channel carries only data, so nodes cannot report to each other or compare",
    "That takes the bundled hub of this version, or a Kafka channel with envelopes.",
)
PEER_UNKNOWN = Cause(
    "peer_unknown",
    Kind.REFUSAL,
    "The node “{node}” has not made itself known",
    "It may be switched off, or be an older version or another program.",
)
SERVICE_TYPE_REFUSED = Cause(
    "service_type_refused",
    Kind.REFUSAL,
    "The hub does not let “{node}” be told about {type}",
    "The hub's administrator has limited this node's types, or that one's.",
)
SERVICE_TOPIC_UNUSABLE = Cause(
    "service_topic_unusable",
    Kind.REFUSAL,
    "Nodes cannot report to each other without the topic {topic}: {reason}",
    "Ask Kafka's administrator to create it, and to let every node read and write it. "
    "Data is exchanged without it.",
)
UNKNOWN_CAUSE = Cause(
    "unknown_cause",
    Kind.FAULT,
    "A cause that this version does not know: {code}",
    "The Errors page of that node explains it.",
)
FAILED_THERE = Cause(
    "failed_there",
    Kind.FAULT,
    "Our messages that failed at “{node}”: {count}",
    "The Overview shows why. Correct the objects here, or have that node's operator retry them.",
)
WAITING_THERE = Cause(
    "waiting_there",
    Kind.NOT_YET,
    "Our messages that wait at “{node}”, some for over an hour: {count}",
    "The Overview shows what they wait for.",
)
SYSTEM_DOWN_THERE = Cause(
    "system_down_there",
    Kind.OUTAGE,
    "“{node}” cannot reach its system, and our messages wait there: {count}",
    "They are applied once it is back.",
)
NO_SUCH_PEER = Cause("no_such_peer", Kind.REFUSAL, "No node named “{node}” has been heard from")
PEER_FORGOTTEN = Cause("peer_forgotten", Kind.NOTICE, "The node “{node}” was taken off the list")
NOTHING_PASSED_OVER = Cause(
    "nothing_passed_over", Kind.REFUSAL, "No message of the type {type} has been passed over"
)
EMPTY_PERIOD = Cause("empty_period", Kind.REFUSAL, "The period ends before it starts")
