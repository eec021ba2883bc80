"""The settings: their sections on the left, and the chosen one's form or list on the right."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from operator_app.core.settings.root import to_tables
from operator_app.operations.settings import Tables
from operator_app.ui.dialogs import confirm
from operator_app.ui.page import Page
from operator_app.ui.settings.listing import Listing
from operator_app.ui.settings.sections import LISTS, SECTIONS, Path
from operator_app.ui.settings.sheet import Sheet
from operator_app.ui.settings.view import View
from operator_app.ui.text import tr, translate
from operator_app.ui.widgets import STRETCH, boxed, button, clear, column, row

if TYPE_CHECKING:
    from operator_app.ui.shell import Shell


class SettingsPage(Page):
    """Its argument is a Path."""

    def __init__(self, shell: "Shell") -> None:
        super().__init__(shell)
        self._view: View | None = None
        self._wanted: Path | None = ()  # to be shown once the settings have been read
        self._visits = 0
        self._buttons = {}
        for key, (title, icon, _) in SECTIONS.items():
            go = partial(shell.go, "settings", (key,) if key else ())
            self._buttons[key] = button(translate(title), go, icon, "place")
            self._buttons[key].setCheckable(True)
        sections = boxed(column(*self._buttons.values(), STRETCH, spacing=2))
        sections.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 26)
        self._room = column()
        layout = row(sections, self._room, STRETCH, spacing=18)
        layout.setStretch(1, 1000)
        self.body.addLayout(layout, 1)

    def open(self, argument: Path) -> None:
        self._wanted = argument
        self._visits += 1

    def refresh(self) -> None:
        self.read(lambda: to_tables(self.node.settings), partial(self._show, self._visits))

    def may_leave(self, leave: Callable[[], object]) -> bool:
        view = self._view
        if view is None or not view.is_edited:
            return True

        def drop() -> None:
            view.is_edited = False
            self.open(view.path)
            leave()

        self._mark(view.path)
        title, text = tr("Leave without saving?"), tr("What you changed in this form is not saved.")
        confirm(self, title, text, tr("Leave without saving"), drop, danger=True)
        return False

    def _go(self, path: Path) -> None:
        self.open(path)
        self.shell.refresh()

    def _show(self, visit: int, tables: Tables) -> None:
        if visit != self._visits:  # read before a save, and so out of date
            return
        if (path := self._wanted) is not None:
            self._wanted = None
            if "".join(path[1:]) and path[1] not in tables[path[0]]:
                path = path[:1]
            is_list = len(path) == 1 and path[0] in LISTS
            if self._view and self._view.isAncestorOf(self.focusWidget() or self):
                self.setFocus()  # or the focus would go on to the sidebar
            clear(self._room)
            self._view = None
            view = (
                Listing(path[0], self._go) if is_list else Sheet(self.shell, path, tables, self._go)
            )
            view.setMaximumWidth(self.fontMetrics().horizontalAdvance("0") * 130)
            self._room.addWidget(view)
            view.show()
            self._view = view
            self._mark(path)
        if self._view:
            self._view.follow(tables)

    def _mark(self, path: Path) -> None:
        for key, each in self._buttons.items():
            each.setChecked(key == "".join(path[:1]))
