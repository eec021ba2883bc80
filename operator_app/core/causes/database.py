"""What can go wrong with any SQL database, be it a system or the storefront."""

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
SQL_SILENT = Cause(
    "sql_silent",
    Kind.OUTAGE,
    "The database {database} did not answer within {seconds} s",
    "Its server hangs or is overloaded, or the network is broken. "
    "Work goes on by itself afterwards.",
)
SQL_LEFT_OPEN = Cause(
    "sql_left_open",
    Kind.REFUSAL,
    "The handler left a transaction open, and it was rolled back",
    "Have the handler end each transaction that it begins, best with “with database.atomic():”. "
    "Then retry.",
)
