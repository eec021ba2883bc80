"""Forms that make the address of a notice from what an administrator knows."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from operator_app.operations import alerts
from operator_app.ui.dialogs import Dialog
from operator_app.ui.settings.editors import TextEditor
from operator_app.ui.settings.form import Line
from operator_app.ui.text import tr

Taker = Callable[[str, bool], object]  # the address, and whether the saved ones are kept


def ask_for_email(parent: QWidget, then: Taker) -> None:
    lines = [
        _line(tr("Send to"), tr("One or several e-mail addresses, with commas between them")),
        _line(tr("Sender's address"), tr("The mailbox that sends the notices")),
        _line(tr("Mail server"), tr("Such as smtp.yandex.ru:465. The connection is encrypted")),
        _line(tr("Password"), tr("Many services need a separate password for applications"), True),
        _line(tr("User"), tr("If it is not the sender's address")),
    ]
    _ask(parent, tr("Notices by e-mail"), lines, alerts.email_address, then)


def ask_for_telegram(parent: QWidget, then: Taker) -> None:
    lines = [
        _line(tr("Bot's token"), tr("@BotFather gives it when you create a bot"), True),
        _line(tr("Chat"), tr("Its number, or a channel's @name. Add the bot to it first")),
    ]
    _ask(parent, tr("Notices in Telegram"), lines, alerts.telegram_address, then)


def _line(title: str, about: str, is_secret: bool = False) -> Line:
    editor = TextEditor()
    if is_secret:
        editor.line.setEchoMode(QLineEdit.EchoMode.Password)
    return Line(title, editor, about)


def _ask(
    parent: QWidget, title: str, lines: list[Line], make: Callable[..., str], then: Taker
) -> None:
    dialog, keep = Dialog(parent, title, width=680), QCheckBox(tr("Keep the saved addresses too"))
    keep.setChecked(True)

    def finish() -> None:
        try:
            address = make(*(line.editor.value() for line in lines))
        except alerts.WrongPart as wrong:
            line = lines[wrong.place]
            line.complain(tr("Check “{field}”", field=line.title))
            return
        then(address, keep.isChecked())
        dialog.accept()

    for widget in (*lines, keep):
        dialog.body.addWidget(widget)
    dialog.add_cancel()
    dialog.add_button(tr("Add"), finish, "primary")
    dialog.open()
    lines[0].editor.setFocus()
