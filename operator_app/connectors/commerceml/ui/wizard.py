"""The wizard's steps for a site: its database, and then the upload that 1C is pointed at."""

from functools import partial

from PySide6.QtWidgets import QPushButton

from operator_app.connectors.commerceml.operations import site, upload
from operator_app.connectors.commerceml.operations.site import Arrivals
from operator_app.connectors.commerceml.operations.upload import UploadLogin
from operator_app.connectors.commerceml.settings import ExportSettings
from operator_app.connectors.commerceml.ui import upload as upload_panel
from operator_app.core.settings.root import Settings
from operator_app.operations.setup.drafts import SideDraft
from operator_app.operations.setup.wizard import Wizard
from operator_app.ui.dialogs import copy_lines
from operator_app.ui.formats import number
from operator_app.ui.mapping.choosers import tick_box
from operator_app.ui.settings.secret import keeping_secret
from operator_app.ui.shell import Shell
from operator_app.ui.text import later, tr
from operator_app.ui.theme import Tone
from operator_app.ui.widgets import STRETCH, Banner, Card, Label, button, column, row, scrolled
from operator_app.ui.wizard.connecting import SideCard
from operator_app.ui.wizard.step import Step


class DatabaseStep(Step):
    title = later("Database")
    about = later(
        "1C uploads its catalogue here, and the site reads it from a database. Leave the address "
        "empty to keep that in a file in the data folder."
    )
    verb = later("Switch the upload on")
    needs_systems = takes_enter = False

    def __init__(self, shell: Shell, wizard: Wizard) -> None:
        super().__init__(shell, wizard)
        self._database = SideCard(Settings(), SideDraft(site.DATABASE, ""))
        self._orders = tick_box(tr("Also hand the site's orders to 1C"), True)
        self._local = tick_box(tr("1C runs on this computer"), False)
        card = Card(tr("What will happen"))
        text = tr(
            "The database gets tables for products, prices, stock and orders. Its other tables are "
            "not touched. The upload is opened with a password and, for the network, a certificate."
        )
        for widget in (Label(text, wrap=True), self._orders, self._local):
            card.body.addWidget(widget)
        card.body.addStretch()
        cards = row(spacing=12)
        for each in (self._database, card):
            cards.addWidget(each, 1)
        self.body.addWidget(scrolled(column(cards, STRETCH)))

    def commit(self) -> None:
        home, answers = self.shell.node, self._database.answers()
        choices = self._orders.isChecked(), self._local.isChecked()

        def work(in_memory: bool) -> None:
            self.wizard.shown_once = site.switch_on(home, answers, *choices, in_memory)
            self.draft.stage = "left"

        def done(is_kept: bool) -> None:
            self.busy.emit(False)
            if is_kept:
                self.finished.emit()

        self.is_writing = True
        self.busy.emit(True)
        keeping_secret(self.shell, self, work, done, self.troubled.emit)


class UploadStep(Step):
    title = later("First load")
    about = later(
        "In 1C, open the node of the exchange with a site, choose “Upload to the site”, enter "
        "these, and run the exchange."
    )
    verb = later("Finish")
    needs_systems = takes_enter = False

    def __init__(self, shell: Shell, wizard: Wizard) -> None:
        super().__init__(shell, wizard)
        self._card, self._state = Card(tr("What to enter in 1C")), Banner()
        self._state.buttons.addWidget(button(tr("Show"), partial(shell.go, "exports")))
        self.body.addWidget(self._card)
        self.body.addWidget(self._state)
        self.body.addStretch()

    def begin(self) -> None:
        self.shell.start_engine()
        self.run(lambda: self.shell.node.settings.section(ExportSettings), self._show_login)

    def _show_login(self, exports: ExportSettings) -> None:
        shell, login = self.shell, self.wizard.shown_once
        values = {tr("Site address"): upload.address_of(exports), tr("User"): exports.upload.user}
        buttons: list[QPushButton] = []
        if isinstance(login, UploadLogin):
            values[tr("Password")] = login.password
        else:
            buttons += [button(tr("Make a new password"), partial(upload_panel.connect, shell))]
        if exports.upload.certificate == upload.OWN_CERTIFICATE:
            save = partial(upload_panel.ask_for_certificate_file, shell)
            buttons += [button(tr("Save the certificate…"), save)]
        self._card.body.addLayout(copy_lines(values))
        self._card.body.addLayout(row(*buttons, STRETCH))
        self.refresh()

    def refresh(self) -> None:
        work = partial(site.arrivals, self.shell.node)
        self.shell.tasks.latest(self, "arrivals", work, self._show_arrivals, self._state.tell)

    def _show_arrivals(self, now: Arrivals) -> None:
        text = tr("Products in the database: {count}", count=number(now.products))
        if now.stuck:
            self._state.say(tr("An export needs your attention"), text, "alert", Tone.WARNING)
        elif now.coming:
            self._state.say(tr("The first load is running"), text, "progress-clock", Tone.ACCENT)
        elif now.applied:
            self._state.say(tr("The exchange works"), text, "check-circle", Tone.GOOD)
        else:
            text = tr("You need not wait: the export is taken whenever it comes.")
            self._state.say(tr("Waiting for 1C"), text, "timer-sand", Tone.MUTED)
