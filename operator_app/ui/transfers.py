"""Importing and exporting records and settings, from the menu."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox

from operator_app.connectors.records import operations as records
from operator_app.core.causes.home import BAD_SETTINGS
from operator_app.core.problems import Problem
from operator_app.operations import settings
from operator_app.operations.files import saving
from operator_app.ui.dialogs import Dialog, ask_file, ask_new_file, show_problem
from operator_app.ui.formats import KIND_LOOKS
from operator_app.ui.settings.wording import explain_file
from operator_app.ui.text import plural, tr
from operator_app.ui.theme import Tone

if TYPE_CHECKING:
    from operator_app.ui.shell import Shell


def import_records(shell: "Shell") -> None:
    def read(path: Path) -> None:
        shell.tasks.run_long(
            shell,
            tr("Importing records"),
            lambda _: records.import_file(shell.node, path),
            _saying(shell, lambda n: plural("{n} record imported", "{n} records imported", n)),
            may_cancel=False,
        )

    ask_file(shell, tr("Import records"), "JSON (*.jsonl *.json)", read)


def export_records(shell: "Shell") -> None:
    def start(path: Path) -> None:
        done = _saying(shell, lambda n: plural("{n} record exported", "{n} records exported", n))
        write = partial(records.export_file, shell.node, path)
        shell.tasks.run_long(shell, tr("Exporting records"), write, done)

    ask_new_file(shell, tr("Export records"), "records.jsonl", start)


def import_settings(shell: "Shell") -> None:
    def ask(path: Path) -> None:
        dialog = Dialog(
            shell,
            tr("Import settings from {file}?", file=path.name),
            tr("The settings that the file names are changed. A running exchange follows at once."),
        )
        replace = QCheckBox(tr("Reset all other settings"))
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
        if problem.code != BAD_SETTINGS.code:
            show_problem(shell, problem)
            return
        title, text = tr("The settings were not changed"), explain_file(problem.params["reason"])
        dialog = Dialog(shell, title, text, KIND_LOOKS[problem.kind])
        dialog.add_close()
        dialog.open()

    ask_file(shell, tr("Import settings"), "TOML (*.toml)", ask)


def export_settings(shell: "Shell") -> None:
    def write(path: Path) -> None:
        with saving(path) as file:
            file.write(settings.export_text(shell.node).encode())

    def start(path: Path) -> None:
        words = tr("Settings exported, without passwords and secrets")
        shell.tasks.run(shell, lambda: write(path), lambda _: shell.toast(words))

    ask_new_file(shell, tr("Export settings"), "settings.toml", start)


def _saying(shell: "Shell", words: Callable[[int], str]) -> Callable[[int | None], None]:
    def say(count: int | None) -> None:
        if count is None:
            shell.toast(tr("Cancelled. No file was written."), Tone.MUTED)
        else:
            shell.toast(words(count))
        shell.refresh()

    return say
