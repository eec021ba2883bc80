"""The window's pages, in the sidebar's order. A page's module is loaded when it is first shown."""

from typing import NamedTuple

from operator_app.ui.text import later


class Place(NamedTuple):
    key: str  # for `shell.go`
    title: str
    icon: str  # empty for a page that is not in the sidebar, and is reached from other pages
    page: str  # "module:Class" under operator_app.ui


PLACES = (
    Place("overview", later("Overview"), "view-dashboard-outline", "overview.page:OverviewPage"),
    Place("errors", later("Errors"), "alert-circle-outline", "console.errors:ErrorsPage"),
    Place("messages", later("Messages"), "email-outline", "console.messages:MessagesPage"),
    Place("objects", later("Objects"), "cube-outline", "console.objects:ObjectsPage"),
    Place("ids", later("ID map"), "link-variant", "console.ids:IdMapPage"),
    Place("kafka", later("Kafka partitions"), "", "kafka.page:KafkaPage"),
    Place("exports", later("Exports"), "package-variant-closed", "exports.page:ExportsPage"),
    Place("storefront", later("Storefront"), "storefront-outline", "exports.browser:BrowserPage"),
    Place("match", later("Matching"), "", "mapping.match:MatchPage"),
    Place("workers", later("Workers"), "cogs", "console.workers:WorkersPage"),
    Place("journal", later("Journal"), "text-box-outline", "console.journal:JournalPage"),
    Place("upkeep", later("Upkeep"), "shield-check-outline", "upkeep.page:UpkeepPage"),
    Place("onec", later("1C base"), "", "onec.page:OneCPage"),
    Place("settings", later("Settings"), "cog-outline", "settings.page:SettingsPage"),
)
