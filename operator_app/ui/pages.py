"""The window's pages, in the sidebar's order. A page's module is loaded when it is first shown."""

from typing import NamedTuple

from operator_app.ui.text import later


class Place(NamedTuple):
    key: str  # for `shell.go`
    title: str
    icon: str  # empty for a page that is not in the sidebar, and is reached from other pages
    page: str  # "module:Class" under operator_app


PLACES = (
    Place("overview", later("Overview"), "view-dashboard-outline", "ui.overview.page:OverviewPage"),
    Place("errors", later("Errors"), "alert-circle-outline", "ui.console.errors:ErrorsPage"),
    Place("messages", later("Messages"), "email-outline", "ui.console.messages:MessagesPage"),
    Place("objects", later("Objects"), "cube-outline", "ui.console.objects:ObjectsPage"),
    Place("ids", later("ID map"), "link-variant", "ui.console.ids:IdMapPage"),
    Place("kafka", later("Kafka partitions"), "", "connectors.kafka.ui.page:KafkaPage"),
    Place(
        "exports",
        later("Exports"),
        "package-variant-closed",
        "connectors.commerceml.ui.page:ExportsPage",
    ),
    Place(
        "storefront",
        later("Storefront"),
        "storefront-outline",
        "connectors.commerceml.ui.browser:BrowserPage",
    ),
    Place("match", later("Matching"), "", "ui.mapping.match:MatchPage"),
    Place("workers", later("Workers"), "cogs", "ui.console.workers:WorkersPage"),
    Place("journal", later("Journal"), "text-box-outline", "ui.console.journal:JournalPage"),
    Place("upkeep", later("Upkeep"), "shield-check-outline", "ui.upkeep.page:UpkeepPage"),
    Place("onec", later("1C base"), "", "connectors.onec.ui.page:OneCPage"),
    Place("settings", later("Settings"), "cog-outline", "ui.settings.page:SettingsPage"),
)
