"""One window a home: a second launch raises the first."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from operator_app.core import codec

_TIMEOUT_MS = 1000


def raise_other_window(home: Path) -> bool:
    """Says whether there is one."""
    line = QLocalSocket()
    line.connectToServer(_name(home))
    return line.waitForConnected(_TIMEOUT_MS)


class Doorbell(QLocalServer):
    def __init__(self, home: Path, rung: Callable[[], object], parent: QObject) -> None:
        super().__init__(parent)
        self._rung = rung
        self.removeServer(_name(home))  # left by a window that was killed
        self.setSocketOptions(self.SocketOption.UserAccessOption)
        self.newConnection.connect(self._answer)
        self.listen(_name(home))

    def _answer(self) -> None:
        while line := self.nextPendingConnection():
            line.deleteLater()
        self._rung()


def _name(home: Path) -> str:
    return f"exchange-operator-window-{codec.digest(bytes(home)).hex()[:16]}"
