"""Importing and exporting records, from the menu."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from operator_app.connectors.records import operations as records
from operator_app.ui.dialogs import ask_file, ask_new_file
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


def _saying(shell: "Shell", words: Callable[[int], str]) -> Callable[[int | None], None]:
    def say(count: int | None) -> None:
        if count is None:
            shell.toast(tr("Cancelled. No file was written."), Tone.MUTED)
        else:
            shell.toast(words(count))
        shell.refresh()

    return say
