"""A line at the foot of the window that says what was just done, and goes away by itself."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from operator_app.ui.theme import Tone
from operator_app.ui.widgets import ElidedLabel, Glyph, restyle, row

_SHOWN_MS = 5000
_MARGIN = 28
_LIFT = 80  # clear of the buttons at the foot of a page


class Toast(QFrame):
    def __init__(self, over: QWidget) -> None:
        super().__init__(over)
        self._over = over
        self.setProperty("role", "toast")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._glyph, self.label = Glyph("check-circle", size=20), ElidedLabel(role="strong")
        layout = row(self._glyph, self.label, spacing=10)
        layout.setContentsMargins(14, 10, 18, 10)
        self.setLayout(layout)
        self._timer = QTimer(self, singleShot=True, interval=_SHOWN_MS)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def say(self, text: str, tone: Tone) -> None:
        self._glyph.put("check-circle" if tone is Tone.GOOD else "information", tone)
        self.label.setText(text)
        restyle(self, tone=tone)
        self.show()
        room, wanted = self._over.size(), self.sizeHint()
        width, height = min(wanted.width(), room.width() - 2 * _MARGIN), wanted.height()
        left, top = (room.width() - width) // 2, room.height() - height - _LIFT
        self.setGeometry(left, top, width, height)
        self.raise_()
        self._timer.start()
