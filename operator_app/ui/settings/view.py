"""What the right side of the settings page shows."""

from PySide6.QtWidgets import QWidget

from operator_app.operations.settings import Tables
from operator_app.ui.settings.sections import Path


class View(QWidget):
    path: Path
    is_edited = False

    def follow(self, tables: Tables) -> None:
        """Is given the settings as they are saved now, about once a second."""
