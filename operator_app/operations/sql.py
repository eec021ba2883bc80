"""Preparing a SQL database to be the local system."""

from operator_app.core.causes.sql import NOT_A_SQL_SYSTEM
from operator_app.core.settings import Settings
from operator_app.core.settings.sql import SqlSettings


def setup_script(settings: Settings) -> str:
    """The SQL for the change table, and for triggers on the tables of the types that are sent."""
    from operator_app.systems.sql import script  # loads the database drivers

    if not isinstance(settings.system, SqlSettings):
        raise NOT_A_SQL_SYSTEM()
    sent = {
        type: table
        for type, table in settings.system.tables.items()
        if settings.of_type(type).direction in ("both", "send")
    }
    return script.setup_script(sent, sqlite=settings.system.is_sqlite)
