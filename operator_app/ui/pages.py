"""The window's pages, in the sidebar's order. A page's module is loaded when it is first shown."""

from operator_app.core.connector import Place
from operator_app.core.registry import CONNECTORS
from operator_app.ui.text import later

PLACES = (
    Place("overview", later("Overview"), "view-dashboard-outline", "ui.overview.page:OverviewPage"),
    Place("errors", later("Errors"), "alert-circle-outline", "ui.console.errors:ErrorsPage"),
    Place("messages", later("Messages"), "email-outline", "ui.console.messages:MessagesPage"),
    Place("objects", later("Objects"), "cube-outline", "ui.console.objects:ObjectsPage"),
    Place("compare", later("Compare"), "compare-horizontal", "ui.compare.page:ComparePage"),
    Place("ids", later("ID map"), "link-variant", "ui.console.ids:IdMapPage"),
    *(place for connector in CONNECTORS for place in connector.pages),
    Place("match", later("Matching"), "set-center", "ui.mapping.match:MatchPage", in_sidebar=False),
    Place("mapping", later("Fields"), "table-edit", "ui.mapping.page:MappingPage", False),
    Place("wizard", later("Wizard"), "auto-fix", "ui.wizard.page:WizardPage", in_sidebar=False),
    Place("workers", later("Workers"), "cogs", "ui.console.workers:WorkersPage"),
    Place("journal", later("Journal"), "text-box-outline", "ui.console.journal:JournalPage"),
    Place("upkeep", later("Upkeep"), "shield-check-outline", "ui.upkeep.page:UpkeepPage"),
    Place("settings", later("Settings"), "cog-outline", "ui.settings.page:SettingsPage"),
)
BY_KEY = {place.key: place for place in PLACES}
