"""The panels of the settings and the menu items, both the window's own and the connectors'."""

from operator_app.core.connector import MenuItem, Panel
from operator_app.core.registry import BY_KIND, CONNECTORS
from operator_app.core.settings.root import Settings
from operator_app.ui.text import later

_PANELS = (Panel("types", "ui.mapping.panel:make"),)

_MENU_ITEMS = (
    MenuItem("exchange", later("Set up an exchange…"), "auto-fix", "ui.wizard.goals:open_page"),
    MenuItem("exchange", later("Map the fields…"), "table-edit", "ui.mapping.page:open_page"),
    MenuItem("exchange", later("Match objects…"), "set-center", "ui.mapping.match:open_page"),
    MenuItem("file", later("Back up…"), "content-save-outline", "ui.upkeep.backup:ask_to_back_up"),
    MenuItem("file", later("Restore…"), "backup-restore", "ui.upkeep.backup:ask_to_restore"),
    MenuItem(
        "help", later("Save support file…"), "lifebuoy", "ui.upkeep.check_up:ask_to_save_support"
    ),
)

MENU_ITEMS = (*_MENU_ITEMS, *(item for each in CONNECTORS for item in each.menu_items))


def panels_of(section: str, kind: str | None) -> list[Panel]:
    """What is shown under one form. `kind` is that of its system or channel, if it has one."""
    connectors = [BY_KIND[kind]] if kind else CONNECTORS
    panels = [*_PANELS, *(panel for each in connectors for panel in each.panels)]
    return [panel for panel in panels if panel.section == section]


def hidden_items(settings: Settings) -> set[MenuItem]:
    """The menu items of the connectors that the settings do not use."""
    used = [each for name in settings.local_nodes for each in settings.of_node(name).connectors]
    return {item for each in CONNECTORS if each not in used for item in each.menu_items}
