"""What can go wrong with a SQL database."""

from operator_app.core.problems import Cause, Kind

SQL_AWAY = Cause(
    "sql_away",
    Kind.OUTAGE,
    "The database {database} cannot be used: {reason}",
    "Check that it runs, and its address and password in the settings. "
    "Work goes on by itself afterwards.",
    may_blame=False,
)
SQL_BUSY = Cause(
    "sql_busy",
    Kind.OUTAGE,
    "The database {database} is busy: {reason}",
    "Another program holds what is needed. Work goes on by itself when it lets go.",
)
SQL_CANNOT_SET_UP = Cause(
    "sql_cannot_set_up",
    Kind.OUTAGE,
    "The exchange cannot use its own tables in the database: {reason}",
    "Have the database's owner run what “exchange-operator system sql” prints, and grant this "
    "user all rights on those two tables. Work goes on by itself afterwards.",
    may_blame=False,
)
SQL_TRANSACTION_LOST = Cause(
    "sql_transaction_lost",
    Kind.OUTAGE,
    "The database transaction ended before its time, and nothing of it was kept",
    "The connection broke, or a handler or a trigger ended the transaction. "
    "A handler must not commit or roll back on the driver's own connection.",
)
SQL_LEFT_OPEN = Cause(
    "sql_left_open",
    Kind.REFUSAL,
    "The handler left a transaction open, and it was rolled back",
    "Have the handler end each transaction that it begins, best with “with database.atomic():”. "
    "Then retry.",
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
