"""A new home's first page: the wizard's goals, and the ways round it."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from operator_app.core.connector import load
from operator_app.core.registry import HOME_SECTIONS
from operator_app.ui.text import tr, translate
from operator_app.ui.theme import Tone
from operator_app.ui.widgets import STRETCH, Label, boxed, button, column, row
from operator_app.ui.wizard.goals import goal_tiles

if TYPE_CHECKING:
    from operator_app.ui.shell import Shell


def make_welcome(shell: "Shell") -> QWidget:
    by_hand = {
        tr("Add a system"): partial(shell.go, "settings", ("nodes", "")),
        tr("Set up a channel"): partial(shell.go, "settings", ("channels", "")),
        **{
            translate(section.invitation): partial(shell.go, "settings", (section.key,))
            for section in HOME_SECTIONS
            if section.invitation
        },
        tr("Import settings…"): partial(_import_settings, shell),
    }
    links = [button(text, action, role="link") for text, action in by_hand.items()]
    about = tr("What do you want to join? You will need only addresses and logins.")
    middle = column(
        STRETCH,
        Label(tr("Welcome to Exchange Operator"), "title"),
        Label(about, tone=Tone.MUTED, wrap=True),
        goal_tiles(lambda goal: shell.go("wizard", goal.key)),
        Label(tr("Or without the wizard:"), tone=Tone.MUTED),
        row(*links, STRETCH, spacing=18),
        STRETCH,
        spacing=14,
    )
    centred = row(STRETCH, middle, STRETCH)
    centred.setStretch(1, 12)
    return boxed(centred)


def _import_settings(shell: "Shell") -> None:
    load("ui.transfers:import_settings")(shell)
