"""The record store: a system that keeps its objects in the home itself."""

from operator_app.connectors.records.settings import RecordsSettings
from operator_app.core.connector import Connector, MenuItem, SystemKind
from operator_app.core.languages import later

CONNECTOR = Connector(
    title=later("Built-in store"),
    icon="database-outline",
    system=SystemKind(RecordsSettings, "connectors.records.system:open_system"),
    commands={"records": "connectors.records.commands"},
    menu_items=(
        MenuItem(
            "file",
            later("Import records…"),
            "database-import-outline",
            "connectors.records.ui:import_records",
        ),
        MenuItem(
            "file",
            later("Export records…"),
            "database-export-outline",
            "connectors.records.ui:export_records",
        ),
    ),
)
