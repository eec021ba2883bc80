"""The window's process, from launch to exit."""

from pathlib import Path

from PySide6.QtWidgets import QApplication

from operator_app.operations.node import Node
from operator_app.ui import theme
from operator_app.ui.shell import Shell
from operator_app.ui.text import set_language


def open_window(home: Path | None) -> int:
    application = QApplication([])
    set_language("")
    theme.apply()
    with Node.open(home) as node:
        shell = Shell(node)
        shell.show()
        status = application.exec()
        shell.release()
    return status
