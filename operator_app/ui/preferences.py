"""What the window remembers for its user: layout, language, theme, recent homes."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings
from PySide6.QtWidgets import QHeaderView, QSplitter

_MOST_HOMES = 10


class Preferences(QSettings):
    def __init__(self) -> None:
        scope = QSettings.Scope.UserScope
        super().__init__(QSettings.Format.IniFormat, scope, "exchange-operator", "window")

    def text(self, name: str) -> str:
        return str(self.value(name, ""))

    def state(self, name: str) -> QByteArray:
        state = self.value(name)
        return state if isinstance(state, QByteArray) else QByteArray()

    def homes(self) -> list[Path]:
        """Those that still exist, the latest first."""
        return [home for home in self._paths("homes") if home.is_dir()]

    def add_home(self, home: Path) -> None:
        self._put_paths("homes", [home, *self.homes()][:_MOST_HOMES])

    def starts_on_launch(self, home: Path) -> bool:
        return home in self._paths("start")

    def start_on_launch(self, home: Path, starts: bool) -> None:
        others = [path for path in self._paths("start") if path != home]
        self._put_paths("start", [*others, home] if starts else others)

    def _paths(self, name: str) -> list[Path]:
        return [*map(Path, self.text(name).splitlines())]

    def _put_paths(self, name: str, paths: list[Path]) -> None:
        self.setValue(name, "\n".join(map(str, dict.fromkeys(paths))))


def remember(name: str, widget: QSplitter | QHeaderView) -> None:
    """Gives the widget the sizes that the operator last gave it, and keeps later ones."""
    widget.restoreState(Preferences().state(f"layout/{name}"))
    moved = widget.splitterMoved if isinstance(widget, QSplitter) else widget.sectionResized
    moved.connect(lambda *_: _keep(name, widget))


def _keep(name: str, widget: QSplitter | QHeaderView) -> None:
    if widget.underMouse():  # a resized window also moves sections
        Preferences().setValue(f"layout/{name}", widget.saveState())
