"""What can happen when a mapping is tried, or objects are matched."""

from operator_app.core.problems import Cause, Kind

NOTHING_TO_TRY = Cause(
    "nothing_to_try",
    Kind.REFUSAL,
    "No message of type {type} is stored",
    "Pause the type, so that nothing is applied, and have the other side send one.",
)
TRIAL_TOO_LONG = Cause(
    "trial_too_long",
    Kind.REFUSAL,
    "The trial was ended after {seconds} seconds",
    "The handler hangs, or the local system does not answer.",
)
TRIAL_DIED = Cause(
    "trial_died", Kind.REFUSAL, "The trial crashed", "Show this to whoever wrote the handler."
)
TYPE_NOT_PAUSED = Cause(
    "type_not_paused",
    Kind.REFUSAL,
    "{type} is not paused",
    "Pause it first, so that its messages are not applied while they are being linked.",
)
MATCHES_LINKED = Cause(
    "matches_linked",
    Kind.NOTICE,
    "Match linked {count} objects of {type}, and left them as they were",
)
