"""Under the settings of a SQL database: installs what makes it report its changes."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication

from operator_app.connectors.sql import operations as sql
from operator_app.ui.dialogs import Dialog
from operator_app.ui.text import tr
from operator_app.ui.theme import Tone
from operator_app.ui.widgets import STRETCH, Card, Label, button, code_view, row

if TYPE_CHECKING:
    from operator_app.ui.shell import Shell


def make(shell: "Shell", _: str) -> Card:
    node = shell.chosen
    card = Card(tr("Sending the database's changes"))

    def show(script: str) -> None:
        about = tr("Have the database's owner run this, and again after a table is added here.")
        dialog = Dialog(card, tr("The change table and its triggers"), about, width=760)
        dialog.body.addWidget(code_view(script), 1)
        dialog.add_button(tr("Copy"), lambda: QGuiApplication.clipboard().setText(script))
        dialog.add_close()
        dialog.resize(860, 560)
        dialog.open()

    def ask() -> None:
        shell.tasks.run(card, lambda: sql.setup_script(node), show)

    def install() -> None:
        shell.tasks.run_long(
            card,
            tr("Installing the tables and triggers"),
            lambda _: sql.install(node),
            lambda _: shell.toast(tr("The tables and triggers are installed")),
            may_cancel=False,
        )

    about = tr("A change is sent once a trigger, or the application, adds it to the change table.")
    card.body.addWidget(Label(about, tone=Tone.MUTED, wrap=True))
    installing = button(tr("Install the triggers"), install, "database-cog-outline")
    showing = button(tr("Show the SQL…"), ask, "script-text-outline")
    card.body.addLayout(row(installing, showing, STRETCH))
    return card
