"""A PostgreSQL or SQLite database as a system."""

from operator_app.connectors.sql import causes
from operator_app.connectors.sql.settings import SqlSettings
from operator_app.core.connector import Connector, Panel, SystemKind
from operator_app.core.languages import later

CONNECTOR = Connector(
    title=later("SQL database"),
    icon="database-outline",
    system=SystemKind(
        SqlSettings, "connectors.sql.system:open_system", setup="connectors.sql.setup:SqlSetup"
    ),
    causes=causes,
    commands=dict.fromkeys(("system sql", "system install"), "connectors.sql.commands"),
    panels=(Panel("system", "connectors.sql.ui:make"),),
)
