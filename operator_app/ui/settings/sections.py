"""How the settings are divided on the screen."""

from typing import NamedTuple

from operator_app.core.registry import HOME_SECTIONS
from operator_app.ui.text import later

Path = tuple[str, ...]  # (), ("system",), ("channels", "main"); "" names an entry that is new


class Section(NamedTuple):
    title: str
    icon: str
    about: str


# What is not listed here is on the first sheet.
SECTIONS = {
    "": Section(later("General"), "tune", later("This node, its threads, retries and handlers.")),
    "channels": Section(
        later("Channels"),
        "access-point-network",
        later("The ways to other nodes. A message goes to every channel that takes its type."),
    ),
    "system": Section(
        later("Local system"),
        "database-outline",
        later("Where this node's objects live: they are read from it, and written to it."),
    ),
    "types": Section(
        later("Types"),
        "shape-outline",
        later(
            "How objects of a type are recognised and mapped. Other types are copied as they are."
        ),
    ),
    "nodes": Section(
        later("Systems"),
        "lan",
        later("Further systems in this home. They exchange with each other directly."),
    ),
    **{each.key: Section(each.title, each.icon, each.about) for each in HOME_SECTIONS},
    "alerts": Section(
        later("Notices"),
        "bell-outline",
        later("One notice when trouble starts and one when it ends, also with the window closed."),
    ),
    "upkeep": Section(
        later("Upkeep"),
        "shield-check-outline",
        later("How long finished work is kept, and when backups are made."),
    ),
}
LISTS = ("channels", "types", "nodes")
