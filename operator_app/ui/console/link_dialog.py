"""Adding or correcting a link of the ID map."""

from PySide6.QtWidgets import QGridLayout, QLineEdit

from operator_app.core.listed import Link
from operator_app.core.problems import Problem
from operator_app.operations import ids
from operator_app.operations.node import Node
from operator_app.ui.console.finder import ObjectFinder
from operator_app.ui.dialogs import Dialog
from operator_app.ui.page import Page
from operator_app.ui.text import plural, tr
from operator_app.ui.theme import Tone
from operator_app.ui.widgets import Banner, Label

BLANK = Link("", "", "", "", "")


class LinkDialog(Dialog):
    """What `link` says of the other node's object stays fixed."""

    def __init__(self, page: Page, node: Node, link: Link = BLANK) -> None:
        title = tr("Correct the link") if link.local_id else tr("Link to an existing object")
        about = tr("From now on, the other node's object is this local one.")
        super().__init__(page, title, about, width=720)
        self._page, self._node = page, node
        self._replaces = bool(link.remote_id)
        titles = (tr("Node"), tr("Type there"), tr("Id there"), tr("Type here"), tr("Id here"))
        self._fields = [QLineEdit(value) for value in link]
        grid = QGridLayout()
        grid.setVerticalSpacing(4)
        places = ((0, 0), (0, 1), (0, 2), (2, 1), (2, 2))
        for name, field, (line, place) in zip(titles, self._fields, places, strict=True):
            field.setAccessibleName(name)
            field.setCursorPosition(0)
            field.setReadOnly(line == 0 and self._replaces)
            field.textChanged.connect(self._check)
            grid.addWidget(Label(name, "small", Tone.MUTED), line, place)
            grid.addWidget(field, line + 1, place)
        for place, share in enumerate((2, 4, 6)):
            grid.setColumnStretch(place, share)
        *_, self._type, self._id = self._fields
        self._finder = ObjectFinder(page.shell, node, lambda: self._type.text().strip())
        self._type.editingFinished.connect(self._finder.find_known)
        self._finder.table.chosen.connect(self._take_chosen)
        self._problem = Banner()
        self.body.addLayout(grid)
        self.body.addWidget(self._finder, 1)
        self.body.addWidget(self._problem)
        self.add_cancel()
        self._link = self.add_button(tr("Link"), self._save, "primary")
        self._link.setDefault(False)  # Enter is for the search box
        self.resize(780, 560)
        (self._finder.search if self._replaces else self._fields[0]).setFocus()
        self._check()
        self._finder.find_known()

    def _take_chosen(self) -> None:
        for chosen in self._finder.table.selected():
            self._type.setText(chosen.type)
            self._id.setText(chosen.id)

    def _check(self) -> None:
        self._link.setEnabled(all(field.text().strip() for field in self._fields))

    def _save(self) -> None:
        page, replaces = self._page, self._replaces
        link = Link(*(field.text() for field in self._fields))
        self._link.setEnabled(False)
        page.shell.tasks.run(
            self, lambda: ids.link(self._node, link, replaces), self._saved, self._refused
        )

    def _saved(self, woken: int) -> None:
        self.accept()
        said = plural("Linked. {n} message goes on", "Linked. {n} messages go on", woken)
        self._page.shell.toast(said if woken else tr("Linked"))
        self._page.shell.refresh()

    def _refused(self, problem: Problem) -> None:
        self._problem.tell(problem)
        self._check()
