"""A message's body, as fields or as JSON. Of a large one, only as much as is asked for."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox, QWidget

from operator_app.core.fields import content_in
from operator_app.operations import editing, messages
from operator_app.operations.messages import Row
from operator_app.ui.console.code import CodeView
from operator_app.ui.console.fields import FieldsView, Names
from operator_app.ui.dialogs import ask_new_file
from operator_app.ui.formats import size
from operator_app.ui.page import Page
from operator_app.ui.text import tr
from operator_app.ui.theme import Tone
from operator_app.ui.widgets import STRETCH, Label, button, column, row

FIRST_SHOWN = 20_000  # characters
MOST_SHOWN = 2_000_000
INDENTED_UP_TO = 4 * 2**20  # bytes

_DATA = '\n  "data": '


class BodyView(QWidget):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self.words = ""
        self._page = page
        self._id = self._size = 0
        self._limit = FIRST_SHOWN
        self._view = CodeView(tr("Body"))
        self._exact = QCheckBox(tr("Exactly as it is"))
        self._exact.toggled.connect(self._read)
        self._more = button(tr("Show more"), self._show_more, role="link")
        self._cut = Label(role="small", tone=Tone.MUTED)
        self._save = button("", self._ask_file, "content-save-outline", "flat", tr("Save the body"))
        self._fields = FieldsView()
        self._json = QCheckBox("JSON")
        self._json.toggled.connect(self._read)
        foot = row(self._json, self._exact, STRETCH, self._cut, self._more, self._save)
        layout = column(self._fields, self._view, foot, spacing=4)
        for place in (0, 1):
            layout.setStretch(place, 1)
        self.setLayout(layout)
        self._fields.hide()

    def open(self, message: Row) -> None:
        self._id, self._size, self._limit = message.id, message.size or 0, FIRST_SHOWN
        for widget in (self._exact, self._save):
            widget.setEnabled(bool(message.size))
        self._view.setPlaceholderText(
            tr("A change has no body: the object is read when its turn comes.")
            if message.size is None
            else tr("The body is empty.")
        )
        self._read()

    def _show_more(self) -> None:
        self._limit = min(self._limit * 10, MOST_SHOWN)
        self._read()

    def _read(self) -> None:
        node, id, limit = self._page.node, self._id, self._limit
        exact = self._exact.isChecked() or self._size > INDENTED_UP_TO
        as_fields = not self._json.isChecked() and self._size <= INDENTED_UP_TO

        def read() -> Callable[[], None]:
            if as_fields and (whole := editing.decoded(messages.body(node, id) or b"")):
                content = content_in(whole)
                return partial(self._show_fields, content, editing.names_in(node, id, content))
            body = messages.body(node, id, 4 * limit + 1 if exact else INDENTED_UP_TO) or b""
            text = editing.as_text(body) if exact else editing.readable(body)
            return partial(self._show_text, _in_pieces(text[:limit]), len(text) > limit)

        self._page.read(read, lambda show: show(), "body")

    def _show_fields(self, content: dict[str, Any], names: Names) -> None:
        for widget in (self._view, self._exact, self._more, self._cut):
            widget.hide()
        for shown in (self._fields, self._json):
            shown.show()
        self._fields.put(content, names)
        if self.words:
            self._fields.show_words(self.words)

    def _show_text(self, text: str, is_cut: bool) -> None:
        self._fields.hide()
        self._json.setVisible(self._json.isChecked())  # or there are no fields to go back to
        for widget in (self._view, self._exact, self._cut):
            widget.show()
        bar = self._view.verticalScrollBar()
        place = bar.value()
        self._view.put(text)
        if self._limit > FIRST_SHOWN:
            bar.setValue(place)
        elif self.words and self._view.find(self.words):
            self._view.centerCursor()
        elif (data := text.find(_DATA)) > 0:  # the envelope's attributes say little to an operator
            self._view.show_from(text.count("\n", 0, data + 1))
        self._cut.setText(tr("The start of {size}", size=size(self._size)) if is_cut else "")
        self._more.setVisible(is_cut and self._limit < MOST_SHOWN)

    def _ask_file(self) -> None:
        page, id = self._page, self._id

        def save(path: Path) -> None:
            page.act(
                lambda: messages.save_body(page.node, id, path),
                lambda _: page.shell.toast(tr("Saved to {file}", file=path.name)),
            )

        ask_new_file(page, tr("Save the body"), f"message-{id}.json", save)


def _in_pieces(text: str) -> str:
    """Qt would take very long to lay out a line of megabytes."""
    return "\n".join(
        line[start : start + FIRST_SHOWN]
        for line in text.split("\n")
        for start in range(0, len(line) or 1, FIRST_SHOWN)
    )
