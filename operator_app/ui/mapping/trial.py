"""Tries the mapping and the handler on a stored message."""

from pathlib import Path
from typing import TYPE_CHECKING

from operator_app.operations import types
from operator_app.operations.types import Trial
from operator_app.ui.dialogs import Dialog, ask_file
from operator_app.ui.mapping.outcome import OutcomeView
from operator_app.ui.text import tr
from operator_app.ui.widgets import button

if TYPE_CHECKING:
    from operator_app.ui.shell import Shell


class TrialDialog(Dialog):
    def __init__(self, shell: "Shell", id: int) -> None:
        about = tr(
            "Nothing is applied or sent. A handler does run: "
            "what it does outside the exchange is not undone."
        )
        super().__init__(shell, tr("Trial of message #{id}", id=id), about, width=760)
        self._shell = shell
        self._id = id
        self._handlers: list[Path] = []
        self.outcome = OutcomeView()
        self.body.addWidget(self.outcome, 1)
        self._other = button(
            tr("Try another handler file…"), self._ask_file, "file-code-outline", "link"
        )
        self.buttons.insertWidget(0, self._other)
        self.add_button(tr("Try again"), self._try)
        self.add_close()
        self.resize(920, 600)
        self._try()

    def _try(self) -> None:
        node, id, handlers = self._shell.node, self._id, self._handlers

        def work() -> Trial:
            return types.try_message_apart(node, id, types.draft_settings(node, None, handlers))

        self.outcome.wait()
        self._shell.tasks.latest(self, "", work, self.outcome.put, self.outcome.fail)

    def _ask_file(self) -> None:
        def take(path: Path) -> None:
            self._handlers = [path]
            self.title.setText(
                tr("Trial of message #{id} with {file}", id=self._id, file=path.name)
            )
            self._try()

        ask_file(self, tr("Handler file to try"), "Python (*.py)", take)
