"""Drives the real window as its user would: by what is written on it."""

import os
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from operator_app.operations.engine import EngineKeeper
from operator_app.ui.text import tr
from operator_app.ui.window import MainWindow

TIMEOUT_MS = 30_000


class User:
    """Each action waits for what it needs. While a dialog is open, only that is seen."""

    def __init__(self, qtbot, node):
        self.qtbot = qtbot
        self.node = node
        self.keeper = EngineKeeper(node)
        self.shell = MainWindow(node, self.keeper)
        self.shell.resize(1280, 720)
        self.shell.show()
        self.settle()

    def leave(self):
        self.shell.release()
        self.keeper.close()
        self.shell.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    @property
    def page(self):
        return self.shell.page

    @property
    def dialog(self):
        shown = [each for each in self.shell.findChildren(QDialog) if each.isVisible()]
        return shown[-1] if shown else None

    def go(self, key, argument=None):
        self.shell.go(key, argument)
        self.settle()
        return self.page

    def until(self, condition):
        """Returns the condition's first true value."""
        found = []

        def holds():
            found[:] = [condition()]
            assert found[0], f"the window shows: {self.texts()}"

        self.qtbot.waitUntil(holds, timeout=TIMEOUT_MS)
        return found[0]

    def settle(self):
        """Waits until the window has no work left in other threads."""
        QApplication.processEvents()
        self.until(lambda: self.shell.tasks.idle)

    def visible(self, kind):
        return [each for each in (self.dialog or self.shell).findChildren(kind) if each.isVisible()]

    def texts(self):
        widgets = self.visible(QLabel) + self.visible(QAbstractButton)
        return [text for widget in widgets if (text := widget.text().strip())]

    def sees(self, words):
        """Waits for a label or a button with these words in it."""
        return self.until(lambda: next((text for text in self.texts() if words in text), None))

    def button(self, caption):
        """An enabled one, by its caption or else its tip."""

        def find():
            for each in reversed(self.visible(QAbstractButton)):
                if each.isEnabled() and caption in (each.text().strip(), each.accessibleName()):
                    return each
            return None

        return self.until(find)

    def click(self, caption):
        self.button(caption).click()
        QApplication.processEvents()

    def field(self, name):
        """An editor by its accessible name, which in a form is its title."""

        def find():
            named = (each for each in self.visible(QWidget) if each.accessibleName() == name)
            return next(named, None)

        return self.until(find)

    def fill(self, name, value):
        field = self.field(name)
        if isinstance(field, QComboBox):
            assert field.findText(value) >= 0
            field.setCurrentText(value)
        elif isinstance(field, QPlainTextEdit):
            field.setPlainText(value)
        elif isinstance(field, QLineEdit):
            field.selectAll()
            field.insert(value)
        else:
            field.setValue(value)

    def menu(self, caption):
        actions = self.shell.findChildren(QAction)
        [action] = [each for each in actions if each.text().replace("&", "") == caption]
        assert action.isEnabled()  # a hidden one is not
        action.trigger()

    def choose_file(self, path):
        """Answers the file dialog."""
        dialog = self.until(lambda: isinstance(self.dialog, QFileDialog) and self.dialog)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    def screenshot(self, name):
        """Saves the dialog or the window, if EXCHANGE_OPERATOR_SCREENSHOTS names a folder."""
        if folder := os.environ.get("EXCHANGE_OPERATOR_SCREENSHOTS"):
            self.settle()
            self.qtbot.wait(50)
            Path(folder).mkdir(parents=True, exist_ok=True)
            (self.dialog or self.shell).grab().save(str(Path(folder, f"{name}.png")))


def cells(table):
    """The texts of a table view, row by row. A home with one node has no column for it."""
    model, role = table.model(), Qt.ItemDataRole.DisplayRole
    columns = [
        place
        for place in range(model.columnCount())
        if not table.isColumnHidden(place)
        or model.headerData(place, Qt.Orientation.Horizontal, role) != tr("System")
    ]
    return [[model.index(r, c).data(role) for c in columns] for r in range(model.rowCount())]
