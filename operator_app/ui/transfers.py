"""Importing and exporting the settings, from the menu."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QPlainTextEdit

from operator_app.core.problems import Problem
from operator_app.core.settings.mistakes import mistake_in
from operator_app.operations import settings, settings_difference
from operator_app.operations.files import saving
from operator_app.ui.dialogs import Dialog, ask_file, ask_new_file, show_problem
from operator_app.ui.formats import KIND_LOOKS
from operator_app.ui.settings.wording import explain_file
from operator_app.ui.text import tr, translate

if TYPE_CHECKING:
    from operator_app.ui.shell import Shell


def import_settings(shell: "Shell") -> None:
    def ask(path: Path) -> None:
        dialog = Dialog(
            shell,
            tr("Import settings from {file}?", file=path.name),
            tr("The settings that the file names are changed. A running exchange follows at once."),
            width=720,
        )
        replace = QCheckBox(tr("Reset all other settings"))
        changes = QPlainTextEdit(readOnly=True)
        changes.setAccessibleName(tr("What would change"))

        def show(text: str, is_replacing: bool) -> None:
            if is_replacing == replace.isChecked():  # or a later answer is on its way
                changes.setPlainText(text or tr("Nothing would change"))

        def preview() -> None:
            is_on = replace.isChecked()
            shell.tasks.run(
                dialog,
                partial(settings_difference.of_import, shell.node, path, is_on),
                lambda lines: show("\n".join(lines), is_on),
                lambda problem: show(_why_refused(problem), is_on),
            )

        replace.toggled.connect(preview)
        preview()
        dialog.body.addWidget(changes, 1)
        dialog.body.addWidget(replace)
        dialog.add_cancel()
        dialog.add_button(tr("Import"), dialog.accept, "primary")
        dialog.accepted.connect(lambda: read(path, replace.isChecked()))
        dialog.open()

    def read(path: Path, replace: bool) -> None:
        def done(_: object) -> None:
            shell.toast(tr("Settings imported"))
            shell.refresh()

        work = partial(settings.import_file, shell.node, path, replace)
        shell.tasks.run(shell, work, done, refused)

    def refused(problem: Problem) -> None:
        if (mistake := mistake_in(problem)) is None:
            show_problem(shell, problem)
            return
        title, text = tr("The settings were not changed"), explain_file(mistake)
        dialog = Dialog(shell, title, text, KIND_LOOKS[problem.kind])
        dialog.add_close()
        dialog.open()

    ask_file(shell, tr("Import settings"), "TOML (*.toml)", ask)


def _why_refused(problem: Problem) -> str:
    mistake = mistake_in(problem)
    return explain_file(mistake) if mistake else problem.title(translate)


def export_settings(shell: "Shell") -> None:
    def write(path: Path) -> None:
        with saving(path) as file:
            file.write(settings.export_text(shell.node).encode())

    def start(path: Path) -> None:
        words = tr("Settings exported, without passwords and secrets")
        shell.tasks.run(shell, lambda: write(path), lambda _: shell.toast(words))

    ask_new_file(shell, tr("Export settings"), "settings.toml", start)
