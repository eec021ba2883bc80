"""What the parts of the product add to the settings and to the menus, loaded when it is needed."""

import pkgutil
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from operator_app.connectors.kafka.settings import KafkaSettings
from operator_app.connectors.onec.settings import OneCSettings
from operator_app.core.settings.root import Settings
from operator_app.ui.text import later


class Panel(NamedTuple):
    """Shown under the form of settings that have been saved."""

    section: str  # "channels", "system", "types", "exports", "upkeep", ...
    kind: str  # of the channel or the system; empty for any
    make: str  # "module:function"; it takes the shell and the entry's name, and gives a widget


class MenuItem(NamedTuple):
    menu: Literal["file", "exchange", "help"]
    title: str
    icon: str
    call: str  # "module:function"; it takes the shell
    is_offered: Callable[[Settings], bool] = lambda _: True


def _has_onec(settings: Settings) -> bool:
    return isinstance(settings.system, OneCSettings)


def _has_kafka(settings: Settings) -> bool:
    return any(isinstance(each, KafkaSettings) for each in settings.channels.values())


PANELS: list[Panel] = [
    Panel("system", "sql", "connectors.sql.ui:make"),
    Panel("types", "", "ui.mapping.panel:make"),
    Panel("system", "1c", "connectors.onec.ui.panel:make"),
    Panel("channels", "kafka", "connectors.kafka.ui.page:panel"),
]

MENU_ITEMS: list[MenuItem] = [
    MenuItem("exchange", later("Match objects…"), "set-center", "ui.mapping.match:open_page"),
    MenuItem(
        "exchange", later("1C base"), "database-outline", "connectors.onec.ui.page:show", _has_onec
    ),
    MenuItem(
        "exchange",
        later("Kafka partitions"),
        "format-list-numbered",
        "connectors.kafka.ui.page:show",
        _has_kafka,
    ),
    MenuItem("file", later("Back up…"), "content-save-outline", "ui.upkeep.backup:ask_to_back_up"),
    MenuItem("file", later("Restore…"), "backup-restore", "ui.upkeep.backup:ask_to_restore"),
    MenuItem(
        "help", later("Save support file…"), "lifebuoy", "ui.upkeep.check_up:ask_to_save_support"
    ),
]


def load(name: str) -> Any:
    return pkgutil.resolve_name(f"operator_app.{name}")
