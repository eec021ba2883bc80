"""What the window remembers for its user: layout, language, theme, recent homes."""

from PySide6.QtCore import QByteArray, QSettings
from PySide6.QtWidgets import QHeaderView, QSplitter


class Preferences(QSettings):
    def __init__(self) -> None:
        scope = QSettings.Scope.UserScope
        super().__init__(QSettings.Format.IniFormat, scope, "exchange-operator", "window")

    def text(self, name: str) -> str:
        return str(self.value(name, ""))

    def texts(self, name: str) -> list[str]:
        return [str(each) for each in self.value(name, [], list)]  # type: ignore[attr-defined]

    def flag(self, name: str) -> bool:
        return bool(self.value(name, False, bool))

    def state(self, name: str) -> QByteArray:
        state = self.value(name)
        return state if isinstance(state, QByteArray) else QByteArray()


def remember(name: str, widget: QSplitter | QHeaderView) -> None:
    """Gives the widget the sizes that the operator last gave it, and keeps later ones."""
    widget.restoreState(Preferences().state(f"layout/{name}"))
    moved = widget.splitterMoved if isinstance(widget, QSplitter) else widget.sectionResized
    moved.connect(lambda *_: _keep(name, widget))


def _keep(name: str, widget: QSplitter | QHeaderView) -> None:
    if widget.underMouse():  # a resized window also moves sections
        Preferences().setValue(f"layout/{name}", widget.saveState())
