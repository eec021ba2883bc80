"""What calls for the operator, and the notices that say so."""

from operator_app.core.problems import Cause, Kind

MESSAGES_FAILED = Cause(
    "messages_failed",
    Kind.FAULT,
    "Failed messages: {count}",
    "The Errors page says why, and retries them.",
)
WORK_OVERDUE = Cause(
    "work_overdue",
    Kind.FAULT,
    "Work on a message takes too long",
    "A handler may hang. The Workers page shows the message, and can abort the work.",
)
NODE_REMOVED = Cause(
    "node_removed",
    Kind.FAULT,
    "Messages wait for a node that is no longer in the settings: {count}",
    "Put the node back under the same name, and they go on. Or discard them.",
)
NOTHING_RECEIVED = Cause(
    "nothing_received",
    Kind.OUTAGE,
    "Nothing received for {hours} h",
    "Check that the other side is running and still sends.",
)

TROUBLE_BEGAN = Cause("trouble_began", Kind.NOTICE, "{node}: the exchange needs attention")
TROUBLE_ENDED = Cause("trouble_ended", Kind.NOTICE, "{node}: the trouble is over")
NO_LONGER = Cause("no_longer", Kind.NOTICE, "Resolved: {trouble}")
TEST_NOTICE = Cause(
    "test_notice",
    Kind.NOTICE,
    "{node}: a test notice",
    "Exchange Operator will write here when trouble starts and when it ends.",
)
BAD_NOTICE_ADDRESS = Cause(
    "bad_notice_address",
    Kind.REFUSAL,
    "Address {number} for notices is not understood",
    "Write it as mailtos://user:password@example.com for e-mail, tgram://token/chat for "
    "Telegram, or jsons://example.com/path for a webhook.",
)
NOTICE_NOT_SENT = Cause(
    "notice_not_sent",
    Kind.OUTAGE,
    "A notice could not be sent to address {number} ({service})",
    "Check the address and its password in the settings, and that the service can be reached.",
    may_blame=False,
)

CHANNEL_PAUSED = Cause("channel_paused", Kind.NOTICE, "The channel “{channel}” was paused")
CHANNEL_RESUMED = Cause("channel_resumed", Kind.NOTICE, "The channel “{channel}” was resumed")
CHANNEL_IS_PAUSED = Cause(
    "channel_is_paused", Kind.REFUSAL, "The channel “{channel}” is paused", "Resume it first."
)
