"""What can go wrong with a SQL database."""

from operator_app.core.problems import Cause, Kind

SQL_CANNOT_SET_UP = Cause(
    "sql_cannot_set_up",
    Kind.OUTAGE,
    "The exchange cannot use its own tables in the database: {reason}",
    "Have the database's owner run the SQL that is shown under the system's settings, or that "
    "“exchange-operator system sql” prints. Work goes on by itself afterwards.",
    may_blame=False,
)
SQL_CANNOT_INSTALL = Cause(
    "sql_cannot_install",
    Kind.REFUSAL,
    "The tables and triggers were not installed: {reason}",
    "Nothing was changed. Only a table's owner may give it triggers: have that user run the SQL "
    "that is shown under the system's settings, or that “exchange-operator system sql” prints.",
)
SQL_NO_TRIGGERS = Cause(
    "sql_no_triggers",
    Kind.REFUSAL,
    "Changes in “{tables}” are not sent: the triggers are missing or switched off",
    "Press “Install the triggers” in the settings, or run “exchange-operator system install”. "
    "Then compare the systems, to find what was changed meanwhile. If the application registers "
    "its changes itself, or the type is only received, say so in the settings.",
    loses_changes=True,
)
SQL_OLD_TRIGGERS = Cause(
    "sql_old_triggers",
    Kind.NOTICE,
    "The triggers of “{tables}” are out of date: they miss edit times or replaced rows",
    "Press “Install the triggers” in the settings, or run “exchange-operator system install”.",
)
SQL_NO_RIGHT = Cause(
    "sql_no_right",
    Kind.REFUSAL,
    "The database user lacks the right {right} on “{name}”",
    "Have the database's owner grant it.",
)
SQL_TRANSACTION_LOST = Cause(
    "sql_transaction_lost",
    Kind.OUTAGE,
    "The database transaction ended before its time, and nothing of it was kept",
    "The connection broke, or a handler or a trigger ended the transaction. "
    "A handler must not commit or roll back on the driver's own connection.",
)
SQL_TYPE_UNMAPPED = Cause(
    "sql_type_unmapped",
    Kind.REFUSAL,
    "No table is set for {type}",
    "Add a table for the type to the local system's settings and retry, or discard the message.",
    grouped_by=("type",),
)
SQL_NO_TABLE = Cause(
    "sql_no_table",
    Kind.REFUSAL,
    "The database has no table “{table}”",
    "Create it, or correct its name in the settings; capitals matter. Then retry.",
    grouped_by=("table",),
)
SQL_NO_COLUMN = Cause(
    "sql_no_column",
    Kind.REFUSAL,
    "The table “{table}” has no column “{column}”",
    "Add it, or correct its name in the settings; capitals matter. Then retry.",
    grouped_by=("table", "column"),
)
SQL_NO_ORDER = Cause(
    "sql_no_order",
    Kind.REFUSAL,
    "Nothing tells the order of the lines in “{table}”",
    "Give the table a primary key, or set the column with the line's number. Then retry.",
    grouped_by=("table",),
)
SQL_BAD_MARK = Cause(
    "sql_bad_mark",
    Kind.REFUSAL,
    "The column “{column}” of “{table}” cannot mark a deletion",
    "Set a boolean or integer column instead. Then retry.",
    grouped_by=("table",),
)
SQL_FIELD_UNMAPPED = Cause(
    "sql_field_unmapped",
    Kind.REFUSAL,
    "The table “{table}” has no column set for: {fields}",
    "In the settings, give these fields columns, drop them, or let the table skip fields that "
    "have no column. Then retry.",
    grouped_by=("table", "fields"),
)
SQL_NO_FIELD_FITS = Cause(
    "sql_no_field_fits",
    Kind.REFUSAL,
    "None of the fields has a column in “{table}”: {fields}",
    "The row would have been empty, so nothing was written. Correct the names of the fields in "
    "the table's settings; capitals matter. Then retry.",
    grouped_by=("table",),
)
SQL_FIELD_NEVER_CAME = Cause(
    "sql_field_never_came",
    Kind.NOTICE,
    "No message has brought the field “{field}”, so new rows of “{table}” lack “{column}”",
    "If it should have come, check its name in the table's settings; capitals matter.",
)
SQL_WRONG_VALUE = Cause(
    "sql_wrong_value",
    Kind.REFUSAL,
    "{field} is {value}, which the column “{column}” ({declared}) of “{table}” cannot hold",
    "Have the value corrected at its source, or change the column's type and retry.",
    grouped_by=("table", "field"),
)
SQL_WOULD_SPOIL = Cause(
    "sql_would_spoil",
    Kind.REFUSAL,
    "{field} is {value}, which the column “{column}” ({declared}) of “{table}” would round or cut",
    "Nothing was written. Widen the column and retry, or shorten the value in a handler.",
    grouped_by=("table", "field"),
)
SQL_WRONG_REFERENCE = Cause(
    "sql_wrong_reference",
    Kind.REFUSAL,
    "{field} refers to {target}, but the column “{column}” of “{table}” is not set for that type",
    "List the field among the table's references in the settings, or, if it refers to several "
    "types, give it a JSON column. Then retry.",
    grouped_by=("table", "field", "target"),
)
SQL_NOT_ROWS = Cause(
    "sql_not_rows",
    Kind.REFUSAL,
    "The data for the table “{table}” does not have the shape of its rows: {value}",
    "An object must be a set of fields, and its lines a list of such sets.",
    grouped_by=("table",),
)
SQL_NO_ID = Cause(
    "sql_no_id",
    Kind.REFUSAL,
    "The table “{table}” cannot hold the id {id}, and makes no ids itself",
    "Make its id column an identity, a UUID or text; or link the object to a row. Then retry.",
    grouped_by=("table",),
)
SQL_DUPLICATE = Cause(
    "sql_duplicate",
    Kind.FAULT,
    "“{columns}” must be unique in “{table}”, and another row has the same value",
    "Correct one of the two objects and retry. If they are the same object, link them or set "
    "a natural key.",
    grouped_by=("table", "columns"),
)
SQL_NO_TARGET = Cause(
    "sql_no_target",
    Kind.FAULT,
    "“{columns}” in “{table}” would refer to a row that does not exist",
    "Have that object sent, or add its row to the database. Then retry.",
    grouped_by=("table", "columns"),
)
SQL_STILL_IN_USE = Cause(
    "sql_still_in_use",
    Kind.FAULT,
    "The row of “{table}” cannot be deleted while other rows refer to it",
    "Delete those first, or set a column that marks a deletion in the table's settings. "
    "Then retry.",
    grouped_by=("table",),
)
SQL_EMPTY_COLUMN = Cause(
    "sql_empty_column",
    Kind.REFUSAL,
    "“{columns}” in “{table}” must not be empty",
    "Have the field filled in at its source, or give the column a default or a constant and retry.",
    grouped_by=("table", "columns"),
)
SQL_CHECK_FAILED = Cause(
    "sql_check_failed",
    Kind.REFUSAL,
    "The value of “{columns}” breaks the rule “{rule}” of “{table}”",
    "Have the value corrected at its source, or change the rule in the database and retry.",
    grouped_by=("table", "columns", "rule"),
)
SQL_FORBIDDEN = Cause(
    "sql_forbidden",
    Kind.FAULT,
    "The database user is not allowed to do this with “{table}”",
    "A right is missing, or a row security policy forbids it; the details say which. Have the "
    "database's owner allow it, then retry.",
    grouped_by=("table",),
)
SQL_ROW_UNCHANGED = Cause(
    "sql_row_unchanged",
    Kind.FAULT,
    "The database left the row of “{table}” as it was",
    "A row security policy or a trigger keeps this user from changing or deleting it. Have the "
    "database's owner allow it, then retry.",
    grouped_by=("table",),
)
SQL_ROW_LOCKED = Cause(
    "sql_row_locked",
    Kind.NOT_YET,
    "Another program is holding the row of “{table}” in an open transaction",
    "The message goes on by itself when that transaction ends.",
    grouped_by=("table",),
)
SQL_ROW_HIDDEN = Cause(
    "sql_row_hidden",
    Kind.FAULT,
    "The row to be deleted from “{table}” may be hidden by row security",
    "If it is gone already, discard the message. Otherwise have the database's owner let this "
    "user see it, then retry.",
    grouped_by=("table",),
)
SQL_REFUSED = Cause(
    "sql_refused",
    Kind.REFUSAL,
    "The database refused {type}: {reason}",
    "Have the data corrected at its source, or change the table and retry.",
    grouped_by=("type", "reason"),
)
SQL_FAILED = Cause(
    "sql_failed",
    Kind.FAULT,
    "The database failed on {type}: {reason}",
    "Show the details to whoever runs the database, then retry.",
    grouped_by=("type", "reason"),
)
SQL_ROW_VANISHED = Cause(
    "sql_row_vanished",
    Kind.FAULT,
    "The row written to “{table}” is not there afterwards",
    "A trigger, a row security policy or another program took it away.",
    grouped_by=("table",),
)
NOT_A_SQL_SYSTEM = Cause(
    "not_a_sql_system",
    Kind.REFUSAL,
    "The local system is not a SQL database",
    "Choose one in the settings first.",
)
