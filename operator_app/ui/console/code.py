"""Bodies and differences, in colour."""

from functools import cache
from typing import Any

from PySide6.QtCore import QEvent
from PySide6.QtGui import QSyntaxHighlighter, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from operator_app.ui.theme import Tone, code_font, colour, wash

COLOURED = 40_000  # characters; more would keep the window waiting


class CodeView(QPlainTextEdit):
    """JSON, or with `difference` lines that are marked "-" and "+"."""

    def __init__(self, name: str, *, difference: bool = False) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setFont(code_font())
        self._text = ""
        self._colours = (_Difference if difference else _Json)(self.document())

    def put(self, text: str) -> None:
        """The same text again leaves the scroll position and the selection alone."""
        if text != self._text:
            self._text = text
            self.setPlainText(text)

    def text(self) -> str:
        """Unlike `toPlainText`, it keeps non-breaking spaces."""
        return self.document().toRawText().replace("\N{PARAGRAPH SEPARATOR}", "\n")

    def show_from(self, line: int) -> None:
        """Scrolls this line to the top, as far as the text reaches."""
        self.moveCursor(QTextCursor.MoveOperation.End)
        self.setTextCursor(QTextCursor(self.document().findBlockByNumber(line)))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "_colours"):
            self._colours.rehighlight()
        super().changeEvent(event)


class _Json(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        room = COLOURED - self.currentBlock().position()
        if room <= 0 or not text:
            return
        lexer, tones = _json_lexer()
        start = 0
        for _, token, value in lexer.get_tokens_unprocessed(text[:room]):
            length = len(value.encode("utf-16-le", "replace")) // 2  # as Qt counts
            if tone := tones.get(token):
                self.setFormat(start, length, colour(tone))
            start += length


class _Difference(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        if tone := {"-": Tone.BAD, "+": Tone.GOOD}.get(text[:1]):
            marked = QTextCharFormat()
            marked.setForeground(colour(tone))
            marked.setBackground(wash(tone))
            self.setFormat(0, self.currentBlock().length(), marked)


@cache
def _json_lexer() -> tuple[Any, dict[Any, Tone]]:
    from pygments.lexers.data import JsonLexer
    from pygments.token import Keyword, Name, Number, Punctuation, String

    tones = {Name.Tag: Tone.ACCENT, String.Double: Tone.GOOD, Punctuation: Tone.MUTED}
    values = (Number.Integer, Number.Float, Keyword.Constant)
    return JsonLexer(), tones | dict.fromkeys(values, Tone.WARNING)
