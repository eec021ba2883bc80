"""The main window: a sidebar, and the page that is chosen in it."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from operator_app.operations.node import Node
from operator_app.ui.extensions import load
from operator_app.ui.page import Page
from operator_app.ui.pages import PLACES
from operator_app.ui.sidebar import LISTED, Sidebar
from operator_app.ui.tasks import Tasks
from operator_app.ui.text import tr, translate
from operator_app.ui.theme import Tone
from operator_app.ui.toast import Toast
from operator_app.ui.widgets import boxed, button, row

_PLACES = {place.key: place for place in PLACES}
_LONGEST_TRAIL = 50


class Shell(QMainWindow):
    def __init__(self, node: Node) -> None:
        super().__init__()
        self.node = node
        self.tasks = Tasks(self)
        self._pages: dict[str, Page] = {}
        self._trail: list[tuple[str, object]] = []
        self._stack = QStackedWidget()
        self._toast = Toast(self._stack)
        self._timer = QTimer(self)
        self._timer.timeout.connect(self.refresh)
        self.sidebar = Sidebar(self.go, QWidget())
        self.setCentralWidget(boxed(row(self.sidebar, self._stack, spacing=0)))
        self.resize(1280, 720)
        self.go("overview")

    @property
    def page(self) -> Page:
        return self._pages[self._trail[-1][0]]

    def go(self, key: str, argument: object = None) -> None:
        """Shows a page. Without an argument it is as the operator left it."""
        if self._trail and not self.page.may_leave(lambda: self.go(key, argument)):
            self._mark()
            return
        if self._trail[-1:] != [(key, argument)]:
            self._trail = [*self._trail[-_LONGEST_TRAIL:], (key, argument)]
        self._show(key, argument)

    def back(self) -> None:
        if len(self._trail) > 1 and self.page.may_leave(self.back):
            self._trail.pop()
            key, argument = self._trail[-1]
            # A listed page is as it was left; the others show another thing at each visit.
            self._show(key, None if _PLACES[key].icon else argument)

    def refresh(self) -> None:
        self._timer.start(int(self.page.refresh_every * 1000))
        if self.isVisible() and not self.isMinimized():
            self.page.refresh()

    def toast(self, text: str, tone: Tone = Tone.GOOD) -> None:
        self._toast.say(text, tone)

    def release(self) -> bool:
        """Ends all that the window runs. Says whether the node is free to be closed."""
        self._timer.stop()
        return self.tasks.close(patience=3.0)

    def _show(self, key: str, argument: object) -> None:
        if key not in self._pages:
            place = _PLACES[key]
            page = self._pages[key] = load(place.page)(self)
            page.title.setText(page.title.text() or translate(place.title))
            if not place.icon:
                page.head.insertWidget(0, button("", self.back, "arrow-left", "flat", tr("Back")))
            self._stack.addWidget(page)
        self._stack.setCurrentWidget(self.page)
        self._toast.raise_()
        self._mark()
        if argument is not None:
            self.page.open(argument)
        self._timer.start(int(self.page.refresh_every * 1000))
        self.page.refresh()

    def _mark(self) -> None:
        listed = {place.key for place in LISTED}
        self.sidebar.mark(next((key for key, _ in reversed(self._trail) if key in listed), ""))
