"""The main window: a sidebar, and the page that is chosen in it."""

from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from operator_app.core.connector import load
from operator_app.operations.engine import EngineKeeper, EngineState, Phase
from operator_app.operations.node import Node
from operator_app.ui.engine_panel import EnginePanel
from operator_app.ui.leaving import Leaving
from operator_app.ui.menus import Menus
from operator_app.ui.page import Page
from operator_app.ui.pages import BY_KEY
from operator_app.ui.preferences import Preferences
from operator_app.ui.pulse import Pulse
from operator_app.ui.sidebar import LISTED, Sidebar
from operator_app.ui.tasks import Tasks
from operator_app.ui.text import tr, translate
from operator_app.ui.theme import Tone
from operator_app.ui.toast import Toast
from operator_app.ui.tray import Tray
from operator_app.ui.widgets import SearchBox, boxed, button, row

_LONGEST_TRAIL = 50


class Shell(QMainWindow):
    ended = Signal()

    def __init__(self, node: Node, keeper: EngineKeeper, first_page: str = "overview") -> None:
        super().__init__()
        self.node = node
        self.next_home: Path | None = None  # to be opened when this window has ended
        self.tasks = Tasks(self)
        self.pulse = Pulse(node, keeper, self.tasks, self)
        self.pulse.beat.connect(self._update)
        self._pages: dict[str, Page] = {}
        self._trail: list[tuple[str, object]] = []
        self._stack = QStackedWidget()
        self._toast = Toast(self._stack)
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._refresh_page)
        self.sidebar = Sidebar(self.go, EnginePanel(self.pulse))
        self.setCentralWidget(boxed(row(self.sidebar, self._stack, spacing=0)))
        self.tray = Tray(self, Menus(self))
        self.tray.setVisible(Tray.isSystemTrayAvailable())
        self.setMinimumSize(1024, 600)  # or the widest page, shown or not, would set it
        if not self.restoreGeometry(Preferences().state("layout/window")):
            room = self.screen().availableSize()
            self.resize(min(room.width(), 1280), min(room.height() - 40, 800))
        self._stack.setFocus()  # or the first button would wear a focus ring
        self.pulse.read()
        self.go(first_page)

    @property
    def page(self) -> Page:
        return self._pages[self._trail[-1][0]]

    @property
    def place(self) -> str:
        """The page that the sidebar marks."""
        listed = {place.key for place in LISTED}
        return next((key for key, _ in reversed(self._trail) if key in listed), LISTED[0].key)

    @property
    def engine(self) -> EngineState:
        return self.pulse.engine

    def start_engine(self) -> None:
        self.pulse.start()

    def go(self, key: str, argument: object = None) -> None:
        """Shows a page. Without an argument it is as the operator left it."""
        if self._trail and not self.page.may_leave(lambda: self.go(key, argument)):
            self.sidebar.mark(self.place)
            return
        if self._trail[-1:] != [(key, argument)]:
            self._trail = [*self._trail[-_LONGEST_TRAIL:], (key, argument)]
        self._show(key, argument)

    def back(self) -> None:
        if len(self._trail) > 1 and self.page.may_leave(self.back):
            left, _ = self._trail.pop()
            key, argument = self._trail[-1]
            is_as_it_was_left = BY_KEY[key].in_sidebar and key != left
            self._show(key, None if is_as_it_was_left else argument)

    def find_text(self) -> None:
        def boxes() -> list[SearchBox]:
            return [box for box in self.page.findChildren(SearchBox) if box.isVisible()]

        if not boxes():
            self.go("messages")
        for box in boxes()[:1]:
            box.setFocus()
            box.selectAll()

    def refresh(self) -> None:
        self.pulse.read()
        self._refresh_page()

    def toast(self, text: str, tone: Tone = Tone.GOOD) -> None:
        self._toast.say(text, tone)

    def come_forward(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()
        self._refresh_page()

    def change_language(self, language: str) -> None:
        if self.page.may_leave(lambda: self.change_language(language)):
            self._end(self.node.home.path)

    def leave_for(self, home: Path | None) -> None:
        """Opens another home, or with None ends the program."""
        self.come_forward()
        home = home and home.resolve()
        if home == self.node.home.path or not self.page.may_leave(lambda: self.leave_for(home)):
            return
        if self._would_stop_engine:
            Leaving(self, self.pulse, is_quit=home is None, then=lambda: self._end(home)).open()
        else:
            self._end(home)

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
        """Ends all that the window runs. Says whether the node is free to be closed."""
        Preferences().setValue("layout/window", self.saveGeometry())
        self._timer.stop()
        self.tray.hide()
        self.hide()
        return self.tasks.close(patience=3.0)

    @property
    def _would_stop_engine(self) -> bool:
        return self.engine.ours and self.engine.phase is not Phase.STOPPED

    def _end(self, next_home: Path | None) -> None:
        self.next_home = next_home
        self.ended.emit()

    def _show(self, key: str, argument: object) -> None:
        if key not in self._pages:
            place = BY_KEY[key]
            try:
                page = self._pages[key] = load(place.page)(self)
            except Exception:
                self._trail.pop()  # the window stays usable, on the page that it shows
                raise
            page.title.setText(page.title.text() or translate(place.title))
            if not place.in_sidebar:
                page.head.insertWidget(0, button("", self.back, "arrow-left", "flat", tr("Back")))
            self._stack.addWidget(page)
        self._stack.setCurrentWidget(self.page)
        self._toast.raise_()
        self.sidebar.mark(self.place)
        if argument is not None:
            self.page.open(argument)
        self._timer.start(int(self.page.refresh_every * 1000))
        self.page.refresh()

    def _refresh_page(self) -> None:
        self._timer.start(int(self.page.refresh_every * 1000))
        if self.isVisible() and not self.isMinimized():
            self.page.refresh()

    def _update(self) -> None:
        if status := self.pulse.status:
            name = status.settings.node or tr("New node")
            self.sidebar.node_name.setText(name)
            self.setWindowTitle(f"{name} — {tr('Exchange Operator')}")
            self.sidebar.count("errors", status.unnoted)
            self.sidebar.count("exports", status.stuck_exports)
