"""Preparing a SQL database to be the local system."""

from operator_app.connectors.sql.causes import NOT_A_SQL_SYSTEM
from operator_app.connectors.sql.settings import SqlSettings
from operator_app.core.settings.root import Settings


def setup_script(settings: Settings) -> str:
    """The SQL for the change table, and for triggers on the tables of the types that are sent."""
    from operator_app.connectors.sql import script

    if not isinstance(settings.system, SqlSettings):
        raise NOT_A_SQL_SYSTEM()
    sent = {
        type: table
        for type, table in settings.system.tables.items()
        if settings.of_type(type).direction in ("both", "send")
    }
    return script.setup_script(sent, sqlite=settings.system.is_sqlite)
