"""The main window: the shell with its menu bar and its tray icon."""

from PySide6.QtGui import QCloseEvent, QGuiApplication

from operator_app.operations.engine import EngineKeeper
from operator_app.operations.node import Node
from operator_app.ui.menus import Menus
from operator_app.ui.shell import Shell
from operator_app.ui.text import tr
from operator_app.ui.tray import Tray


class MainWindow(Shell):
    def __init__(self, node: Node, keeper: EngineKeeper, first_page: str = "overview") -> None:
        super().__init__(node, keeper)
        self.tray = Tray(self, Menus(self))
        self.tray.setVisible(Tray.isSystemTrayAvailable())
        self.pulse.read()
        self.go(first_page)

    def closeEvent(self, event: QCloseEvent) -> None:
        application = QGuiApplication.instance()
        if isinstance(application, QGuiApplication) and application.isSavingSession():
            self._end(None)  # the user logs out, and the engine ends with this process
            return
        event.ignore()
        if self._would_stop_engine and self.tray.isVisible():
            self.hide()
            self.tray.tell(tr("The exchange goes on"), tr("Click this icon to open the window."))
        else:
            self.leave_for(None)

    def release(self) -> bool:
        self.tray.hide()
        return super().release()
