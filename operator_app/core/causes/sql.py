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
