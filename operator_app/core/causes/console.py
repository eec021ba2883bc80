"""What the operator did, and what stopped an action."""

from operator_app.core.problems import Cause, Kind

RETRIED = Cause("retried", Kind.NOTICE, "Messages retried: {count}")
DISCARDED = Cause("discarded", Kind.NOTICE, "Messages discarded: {count}")
MESSAGES_EXPORTED = Cause("messages_exported", Kind.NOTICE, "Messages saved to {file}: {count}")
EDITED = Cause("edited", Kind.NOTICE, "Message {id} was edited and retried as message {copy}")
TYPE_PAUSED = Cause("type_paused", Kind.NOTICE, "{type} was paused")
TYPE_RESUMED = Cause("type_resumed", Kind.NOTICE, "{type} was resumed")
NOTE_PUT = Cause("note_put", Kind.NOTICE, "A note was put on a group of errors: {note}")
NOTE_REMOVED = Cause("note_removed", Kind.NOTICE, "A note was taken off a group of errors")
OBJECT_SENT_AGAIN = Cause("object_sent_again", Kind.NOTICE, "{type} {id} is sent again")
TYPE_SENT_AGAIN = Cause("type_sent_again", Kind.NOTICE, "Objects of {type} sent again: {count}")
VERSION_TAKEN = Cause(
    "version_taken", Kind.NOTICE, "For {type} {id}, the version in message {message} was taken"
)
LINKED = Cause("linked", Kind.NOTICE, "{type} {id} of {node} was linked to {local}")
UNLINKED = Cause("unlinked", Kind.NOTICE, "{type} {id} of {node} was unlinked from {local}")
LINKS_IMPORTED = Cause("links_imported", Kind.NOTICE, "Links imported from {file}: {count}")
WORK_ABORTED = Cause("work_aborted", Kind.NOTICE, "The work of “{thread}” was aborted")

NO_SUCH_MESSAGE = Cause(
    "no_such_message",
    Kind.REFUSAL,
    "There is no message {id}",
    "Finished messages are removed after a while.",
)
NO_SUCH_GROUP = Cause("no_such_group", Kind.REFUSAL, "There is no group of errors {group}")
SEARCH_TOO_LONG = Cause(
    "search_too_long", Kind.REFUSAL, "The search text is longer than {limit} characters"
)
NOT_EDITABLE = Cause(
    "not_editable",
    Kind.REFUSAL,
    "Message {id} cannot be edited",
    "Only an inbox or outbox message that waits, failed or was discarded can be. "
    "To change what is sent, correct the object in the local system.",
)
EDIT_UNREADABLE = Cause(
    "edit_unreadable",
    Kind.REFUSAL,
    "The edited text is not a valid message: {reason}",
    "Nothing was changed.",
)
TOO_LARGE_TO_EDIT = Cause(
    "too_large_to_edit",
    Kind.REFUSAL,
    "Message {id} is too large to edit here",
    "Save its body, edit the file, and run “exchange-operator messages edit {id} FILE”.",
)
CANNOT_WRITE = Cause("cannot_write", Kind.REFUSAL, "{file} cannot be written: {reason}")
UNKNOWN_OBJECT = Cause(
    "unknown_object",
    Kind.REFUSAL,
    "There is no {type} with the id {id} here",
    "Check the type and the id.",
)
NOT_SENT_FROM_HERE = Cause(
    "not_sent_from_here",
    Kind.REFUSAL,
    "This node does not send {type}",
    "Check the type's direction in the settings, and that a channel takes it.",
)
NOT_A_VERSION = Cause(
    "not_a_version",
    Kind.REFUSAL,
    "Message {id} holds no version that lost or was overwritten",
)
NOTHING_TO_ABORT = Cause(
    "nothing_to_abort",
    Kind.REFUSAL,
    "Lock {id} holds no messages",
    "The work may have just ended. A job ends when the exchange is stopped.",
)

NO_SUCH_LINK = Cause("no_such_link", Kind.REFUSAL, "{type} {id} of {node} is not in the ID map")
LINK_EXISTS = Cause(
    "link_exists",
    Kind.REFUSAL,
    "{type} {id} of {node} is already linked to {local}",
    "Correct that link, or unlink it first.",
)
LINK_TWICE = Cause(
    "link_twice", Kind.REFUSAL, "{type} {id} of {node} is linked to another object in line {line}"
)
LINK_TO_SELF = Cause(
    "link_to_self", Kind.REFUSAL, "“{node}” is this node's own name; a link needs the other node's"
)
CELL_EMPTY = Cause("cell_empty", Kind.REFUSAL, "{column} is empty")
CELL_TOO_LONG = Cause("cell_too_long", Kind.REFUSAL, "{column} is longer than {limit} characters")
CELL_ROUNDED = Cause(
    "cell_rounded",
    Kind.REFUSAL,
    "{column} is {value}: the spreadsheet has rounded this id",
    "Format the column as text, fill it in again and save the file.",
)
CELLS_LEFT_OVER = Cause(
    "cells_left_over", Kind.REFUSAL, "The row has more cells than the header has columns"
)
NO_HEADER = Cause(
    "no_header",
    Kind.REFUSAL,
    "{file} has no header row with the columns {columns}",
    "Save the table as CSV, with these names above the links. Nothing was imported.",
)
FILE_TOO_LARGE = Cause(
    "file_too_large", Kind.REFUSAL, "{file} is larger than {limit} MB", "Split it into several."
)
TOO_MANY_ROWS = Cause(
    "too_many_rows", Kind.REFUSAL, "{file} has more than {limit} rows", "Split it into several."
)
NOT_IN_DOUBT = Cause("not_in_doubt", Kind.REFUSAL, "Message {id} is not in doubt")
