"""Opens a home for the window, showing the progress if it has to be upgraded first."""

from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QProgressBar

from operator_app.operations.node import Node
from operator_app.ui.dialogs import Dialog
from operator_app.ui.formats import Look
from operator_app.ui.text import tr
from operator_app.ui.theme import Tone

_FRAME = 0.03  # seconds


class UpgradeDialog(Dialog):
    def __init__(self) -> None:
        title = tr("Upgrading the data for the new version")
        super().__init__(None, title, " ", Look("database-arrow-up-outline", Tone.ACCENT))
        self._bar = QProgressBar(textVisible=False, maximum=0)
        self.body.addWidget(self._bar)

    def tell(self, share: float | None) -> None:
        if share is None:
            self.text.setText(tr("Making a backup first. With many messages this takes a minute."))
        else:
            self.text.setText(tr("The backup is made. Converting the messages and the ID map."))
            self._bar.setMaximum(100)
            self._bar.setValue(int(100 * share))
        self.show()

    def reject(self) -> None:
        """It stays until the work has ended."""


def open_home(home: Path | None) -> Node:
    shares: list[float | None] = []
    dialog = None
    with ThreadPoolExecutor(1) as thread:
        opening = thread.submit(Node.open, home, shares.append)
        while wait([opening], _FRAME).not_done:
            if shares:
                dialog = dialog or UpgradeDialog()
                dialog.tell(shares[-1])
                QCoreApplication.processEvents()
    if dialog:
        dialog.accept()
    return opening.result()
