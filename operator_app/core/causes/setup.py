"""What can stand in the way while an exchange is being set up."""

from operator_app.core.problems import Cause, Kind

NO_ADDRESS = Cause("setup_no_address", Kind.REFUSAL, "Enter the address")
NOTHING_CHOSEN = Cause("setup_nothing_chosen", Kind.REFUSAL, "Tick at least one kind of objects")
PLACE_TAKEN = Cause(
    "setup_place_taken",
    Kind.REFUSAL,
    "The table {table} is chosen twice",
    "Each kind of objects needs a table of its own.",
)
NO_PAIRS = Cause(
    "setup_no_pairs",
    Kind.REFUSAL,
    "Nothing fills any column of {table}",
    "Choose a field for at least one of them.",
)
REQUIRED_UNFILLED = Cause(
    "setup_required_unfilled",
    Kind.REFUSAL,
    "Nothing fills the required column {column} of {table}",
    "The database would refuse every new row. Choose a field for it, or give it a default there.",
)
REQUIRED_EMPTY = Cause(
    "setup_required_empty", Kind.REFUSAL, "The value for the required column {column} is empty"
)
TARGET_NOT_EXCHANGED = Cause(
    "setup_target_not_exchanged",
    Kind.REFUSAL,
    "The column {column} refers to the table {target}, which {field} does not lead to",
    "Exchange that table's objects too, or choose another field.",
)
KEY_REPEATS = Cause(
    "setup_key_repeats",
    Kind.REFUSAL,
    "Several objects have the same {key}",
    "They will wait under Errors until you say which is which.",
)
NO_EDITOR = Cause(
    "setup_no_editor",
    Kind.REFUSAL,
    "{type} does not pass between a database and another system of this computer",
    "Its mapping is set in the type's settings.",
)
