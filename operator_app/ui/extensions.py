"""What the parts of the product add to the settings and to the menus, loaded when it is needed."""

import pkgutil
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from operator_app.core.settings import Settings
from operator_app.core.settings.kafka import KafkaSettings
from operator_app.core.settings.onec import OneCSettings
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
    Panel("system", "sql", "mapping.sql_panel:make"),
    Panel("types", "", "mapping.panel:make"),
    Panel("system", "1c", "onec.panel:make"),
    Panel("channels", "kafka", "kafka.page:panel"),
]

MENU_ITEMS: list[MenuItem] = [
    MenuItem("exchange", later("Match objects…"), "set-center", "mapping.match:open_page"),
    MenuItem("exchange", later("1C base"), "database-outline", "onec.page:show", _has_onec),
    MenuItem(
        "exchange", later("Kafka partitions"), "format-list-numbered", "kafka.page:show", _has_kafka
    ),
    MenuItem("file", later("Back up…"), "content-save-outline", "upkeep.backup:ask_to_back_up"),
    MenuItem("file", later("Restore…"), "backup-restore", "upkeep.backup:ask_to_restore"),
    MenuItem(
        "help", later("Save support file…"), "lifebuoy", "upkeep.check_up:ask_to_save_support"
    ),
]


def load(name: str) -> Any:
    return pkgutil.resolve_name(f"{__package__}.{name}")
