"""Asking where to back up to, and what to restore."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from operator_app.core.problems import Problem
from operator_app.operations import backup, engine
from operator_app.ui.dialogs import ask_file, ask_new_file, confirm
from operator_app.ui.shell import Shell
from operator_app.ui.text import title_of, tr


def ask_to_back_up(shell: Shell) -> None:
    node = shell.node

    def done(made: Problem) -> None:
        shell.toast(title_of(made))
        shell.refresh()

    def back_up(file: Path) -> None:
        shell.tasks.run_long(
            shell, tr("Backing up"), lambda _: backup.make(node, file), done, may_cancel=False
        )

    shell.tasks.run(
        shell,
        lambda: backup.suggested_file(node, Path.home()),
        lambda file: ask_new_file(shell, tr("Back up"), file.name, back_up),
    )


def ask_to_restore(shell: Shell) -> None:
    def work(file: Path) -> list[Problem]:
        engine.stop(shell.node)
        return backup.restore(shell.node.home.path, file)

    def done(news: list[Problem]) -> None:
        shell.toast(title_of(news[0]))
        shell.go("upkeep")

    def restore(file: Path) -> None:
        shell.pulse.stop()
        shell.tasks.run_long(shell, tr("Restoring"), lambda _: work(file), done, may_cancel=False)

    choose_backup(shell, shell.node.home.path, restore)


def choose_backup(parent: QWidget, home: Path | None, then: Callable[[Path], object]) -> None:
    def ask(file: Path) -> None:
        other = backup.of_another_node(home, file)
        confirm(
            parent,
            title_of(other) if other else tr("Restore the home from {file}?", file=file.name),
            tr(
                "The exchange stops, and the queues, the ID map and the settings go back to the "
                "time of the backup. The present database is kept in the home's folder “backups”."
            ),
            tr("Restore"),
            lambda: then(file),
            danger=True,
        )

    ask_file(parent, tr("Restore"), tr("Backups (*.db)"), ask)
