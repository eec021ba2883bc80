"""The panel that switches the upload on, and says what to type into 1C."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from operator_app.connectors.commerceml.operations import upload
from operator_app.connectors.commerceml.operations.upload import UploadLogin
from operator_app.connectors.commerceml.settings import ExportSettings, UploadSettings
from operator_app.ui.dialogs import ask_new_file, confirm, show_to_copy
from operator_app.ui.settings.secret import keeping_secret
from operator_app.ui.text import tr
from operator_app.ui.widgets import Card, Label, button

if TYPE_CHECKING:
    from operator_app.ui.shell import Shell


def panel(shell: "Shell", _: str) -> QWidget:
    card, text = Card(tr("What to enter in 1C")), Label(wrap=True, selectable=True)
    card.body.addWidget(text)

    def fill(exports: ExportSettings) -> None:
        text.setText(
            tr("Site address: {address}", address=upload.address_of(exports))
            if exports.upload.enabled
            else tr("One click opens the upload to the network, with a certificate and a password.")
        )
        if exports.upload.certificate == upload.OWN_CERTIFICATE:
            save = partial(ask_for_certificate_file, shell)
            card.head.addWidget(button(tr("Save the certificate…"), save))
        card.head.addWidget(
            button(tr("Connect 1C…"), partial(connect, shell), "power-plug-outline")
        )

    shell.tasks.run(card, lambda: shell.node.settings.section(ExportSettings), fill)
    return card


def connect(shell: "Shell") -> None:
    shell.tasks.run(
        shell, lambda: shell.node.settings.section(ExportSettings).upload, partial(_connect, shell)
    )


def _connect(shell: "Shell", saved: UploadSettings) -> None:
    made = []

    def work(in_memory: bool) -> None:
        host = saved.host if saved.enabled else "0.0.0.0"
        made.append(upload.switch_on(shell.node, in_memory, host))

    def done(is_kept: bool) -> None:
        if is_kept:
            shell.start_engine()
            shell.refresh()
            _show_login(shell, made[0])

    if saved.enabled:
        title, verb = tr("Make a new password for 1C?"), tr("Make a new password")
        text = tr("1C cannot upload until the new one is entered there.")
    else:
        title, verb = tr("Accept uploads from 1C over the network?"), tr("Switch on")
        text = tr("The connection is encrypted, and needs a password that is made now.")
    start = partial(keeping_secret, shell, shell, work, done)
    confirm(shell, title, text, verb, start, danger=saved.enabled)


def _show_login(shell: "Shell", login: UploadLogin) -> None:
    text = tr(
        "In 1C, open the node of the exchange with a site, choose “Upload to the site”, and enter "
        "these. The password is shown only now."
    )
    values = {tr("Site address"): login.address, tr("User"): login.user}
    show_to_copy(shell, tr("What to enter in 1C"), text, values | {tr("Password"): login.password})


def ask_for_certificate_file(shell: "Shell") -> None:
    def save(path: Path) -> None:
        shell.tasks.run(
            shell,
            partial(upload.save_certificate, shell.node, path),
            lambda _: shell.toast(tr("Saved to {file}", file=path.name)),
        )

    ask_new_file(shell, tr("Save the certificate"), "exchange-operator.crt", save)
