"""The line of a form in which a password or another secret is typed."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLineEdit, QWidget

from operator_app.core.causes.home import NO_KEYRING
from operator_app.core.connector import Secret
from operator_app.core.problems import Problem
from operator_app.core.registry import HOME_SECTIONS, SECRETS
from operator_app.core.settings.alerts import AlertSettings
from operator_app.operations import alerts, desktop, settings
from operator_app.operations.node import Node
from operator_app.ui.dialogs import Dialog, show_problem
from operator_app.ui.formats import Look
from operator_app.ui.settings import notices
from operator_app.ui.settings.editors import TextEditor
from operator_app.ui.settings.form import Line
from operator_app.ui.text import advice_of, later, title_of, tr, translate
from operator_app.ui.theme import Tone, icon
from operator_app.ui.widgets import button

if TYPE_CHECKING:
    from operator_app.ui.shell import Shell

_SECRETS = [Secret(AlertSettings, later("Addresses"), "alerts"), *SECRETS]
_PLACES: dict[desktop.SecretPlace, str] = {
    "environment": later("Set by an environment variable, which comes first"),
    "memory": later("Kept until the program closes. Type to replace"),
    "keyring": later("Saved in the keyring. Type to replace"),
    "nowhere": later("Not saved yet"),
}


def secrets_of(section: type) -> list[Secret]:
    """A system or a channel that declares none has a password."""
    declared = [secret for secret in _SECRETS if secret.settings is section]
    is_home_section = any(each.settings is section for each in HOME_SECTIONS)
    return declared or ([] if is_home_section else [Secret(section, later("Password"))])


class SecretLine(Line):
    """A saved secret is never shown: the line only says where it is."""

    def __init__(self, shell: "Shell", node: Node | None, secret: Secret, name: str) -> None:
        editor, about = TextEditor(), tr("Kept in this computer's keyring, not in the settings")
        if secret.settings is AlertSettings:
            about = tr(
                "They are kept in the keyring. For another service, type its address, such as "
                "jsons://example.com/path for a webhook."
            )
        super().__init__(translate(secret.title), editor, about)
        self.name = name
        self.secret = secret
        self._is_saved = True  # until the keyring has answered
        self._line = editor.line
        self._line.setEchoMode(QLineEdit.EchoMode.Password)
        eye = self._line.addAction(icon("eye-outline"), QLineEdit.ActionPosition.TrailingPosition)
        eye.setToolTip(tr("Show what is typed"))
        eye.triggered.connect(self._toggle)
        self._kept = ""  # saved addresses that those made by a form are added to
        self._line.textChanged.connect(self._forget_kept)
        if node and secret.settings is AlertSettings:
            self._offer_forms(shell, node)
        if node and name:  # one that is being added has none yet
            shell.tasks.run(self, lambda: desktop.place_of_secret(node, name), self._say)

    @property
    def typed(self) -> str:
        return f"{self._kept} {self._line.text()}" if self._kept else self._line.text()

    def _offer_forms(self, shell: "Shell", node: Node) -> None:
        def add(address: str, keeps_saved: bool) -> None:
            def put(saved: str) -> None:
                self._line.setText(f"{self._line.text()} {address}".strip())
                self._kept = saved * keeps_saved

            shell.tasks.run(self, partial(alerts.saved_addresses, node), put)

        layout = self.editor.layout()
        assert layout
        layout.addWidget(button(tr("E-mail…"), partial(notices.ask_for_email, self, add)))
        layout.addWidget(button("Telegram…", partial(notices.ask_for_telegram, self, add)))

    def _forget_kept(self, text: str) -> None:
        self._kept *= bool(text)

    def mistake(self, form: object) -> str:
        """Says and marks that the secret is missing, if these values of the form need one."""
        if self.typed or self._is_saved or not self.secret.is_needed(form):
            return ""
        self.complain(mistake := tr("Fill in “{field}”", field=self.title))
        return mistake

    def _say(self, place: desktop.SecretPlace) -> None:
        self._is_saved = place != "nowhere"
        self._line.setPlaceholderText(translate(_PLACES[place]))

    def _toggle(self) -> None:
        modes = QLineEdit.EchoMode
        is_hidden = self._line.echoMode() == modes.Password
        self._line.setEchoMode(modes.Normal if is_hidden else modes.Password)


def save_secret(
    shell: "Shell",
    owner: QWidget,
    node: Node,
    name: str,
    secret: str,
    then: Callable[[bool], object],
) -> None:
    """Into the keyring, or with the operator's consent into memory. Tells `then` if it is kept."""
    keeping_secret(shell, owner, partial(settings.set_secret, node, name, secret), then)


def keeping_secret(
    shell: "Shell",
    owner: QWidget,
    work: Callable[[bool], object],
    then: Callable[[bool], object],
    failed: Callable[[Problem], object] | None = None,
) -> None:
    """Runs `work(in_memory)`, which saves a secret: again with True if there is no keyring."""

    def keep(in_memory: bool) -> None:
        shell.tasks.run(owner, partial(work, in_memory), lambda _: then(True), offer_memory)

    def offer_memory(problem: Problem) -> None:
        if problem.code != NO_KEYRING.code:
            (failed or partial(show_problem, owner))(problem)
            then(False)
            return
        offer = tr("The secret can be kept in memory instead, until the program closes.")
        text = f"{offer}\n\n{advice_of(problem)}"
        dialog = Dialog(owner, title_of(problem), text, Look("key-alert", Tone.WARNING), 560)
        dialog.add_cancel()
        dialog.add_button(tr("Keep in memory"), dialog.accept, "primary")
        dialog.accepted.connect(lambda: keep(in_memory=True))
        dialog.rejected.connect(lambda: then(False))
        dialog.open()

    keep(in_memory=False)
