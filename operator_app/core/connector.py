"""How a connector describes itself to the rest of the program.

A description is light: it imports the connector's settings and causes, and nothing else. It names
all other code as "module:attribute" under `operator_app`, to be imported when it is first used.
"""

import pkgutil
from collections.abc import Mapping
from types import ModuleType
from typing import Any, Literal

from msgspec import Struct, field

from operator_app.core.settings.base import ChannelSettings, Section, SystemSettings


def load(name: str) -> Any:
    """Imports what a description names."""
    return pkgutil.resolve_name(f"operator_app.{name}")


class SystemKind(Struct, frozen=True):
    """A kind of system. The tag of its settings class is the `kind` in a settings file."""

    settings: type[SystemSettings]
    open: str  # takes the node's settings, its store and its secrets; returns a System


class ChannelKind(Struct, frozen=True):
    """A kind of channel. The tag of its settings class is the `kind` in a settings file."""

    settings: type[ChannelSettings]
    open: str  # takes its name, its settings, the home and the secrets; returns a Channel
    address: str = ""  # the setting that says where it leads
    page: str = ""  # the key of a page that shows one such channel, given its name


class Place(Struct, frozen=True):
    """A page of the window."""

    key: str  # for `shell.go`
    title: str
    icon: str
    page: str  # a subclass of Page
    in_sidebar: bool = True  # if not, it is reached from other pages, and has a Back button


class Panel(Struct, frozen=True):
    """A widget under a form of the settings, shown once that form has been saved."""

    section: str  # "channels", "system", "types"…
    make: str  # a function that takes the shell and the entry's name, and returns the widget


class MenuItem(Struct, frozen=True):
    """A connector's items are shown while the settings use its system or its channel."""

    menu: Literal["file", "exchange", "help"]
    title: str
    icon: str
    call: str  # a function that takes the shell


class Connector(Struct, frozen=True, kw_only=True):
    """All that one connector adds to the program. Its package exports this as `CONNECTOR`."""

    title: str
    icon: str  # a name from Material Design Icons
    system: SystemKind | None = None
    channel: ChannelKind | None = None
    causes: ModuleType | None = None  # a module of Cause constants

    # The words for the choices in its settings: a field's name, then a value.
    choices: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    # A command's words, such as "system sql", and the module that has `sql_command`.
    commands: Mapping[str, str] = field(default_factory=dict)
    pages: tuple[Place, ...] = ()
    panels: tuple[Panel, ...] = ()
    menu_items: tuple[MenuItem, ...] = ()

    @property
    def kinds(self) -> dict[str, type[Section]]:
        """The settings class of its system and of its channel, under their tags."""
        classes = [kind.settings for kind in (self.system, self.channel) if kind]
        return {str(cls.__struct_config__.tag): cls for cls in classes}
