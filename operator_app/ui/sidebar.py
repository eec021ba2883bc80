"""The window's left edge: which node this is, and the pages."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QWidget

from operator_app.ui.formats import number
from operator_app.ui.pages import PLACES
from operator_app.ui.text import tr, translate
from operator_app.ui.theme import Tone, app_icon, icon
from operator_app.ui.widgets import STRETCH, ElidedLabel, Label, button, column, row

LISTED = [place for place in PLACES if place.in_sidebar]
_BOLD = 1.1  # how much wider the title of the chosen page is


class Sidebar(QFrame):
    def __init__(self, go: Callable[[str], object], foot: QWidget) -> None:
        super().__init__()
        self.setProperty("role", "sidebar")
        logo = QLabel()
        logo.setPixmap(app_icon().pixmap(QSize(34, 34), self.devicePixelRatioF()))
        self.node_name = ElidedLabel(role="heading")
        product = ElidedLabel(tr("Exchange Operator"), "small", Tone.MUTED)
        brand = row(logo, column(self.node_name, product, spacing=0), spacing=10)
        brand.setStretch(1, 1)
        brand.setContentsMargins(6, 4, 0, 14)
        self._buttons: dict[str, QPushButton] = {}
        self._badges: dict[str, Label] = {}
        for place in LISTED:
            made = button(translate(place.title), partial(go, place.key), place.icon, "place")
            made.setCheckable(True)
            made.setIconSize(QSize(26, 18))
            self._buttons[place.key] = made
        layout = column(brand, *self._buttons.values(), STRETCH, foot, spacing=2)
        layout.setContentsMargins(10, 14, 10, 12)
        self.setLayout(layout)
        widest = max(self.fontMetrics().horizontalAdvance(b.text()) for b in self._buttons.values())
        self.setFixedWidth(max(200, round(widest * _BOLD) + 68))

    def mark(self, key: str) -> None:
        for place in LISTED:
            tone = Tone.ACCENT if place.key == key else Tone.MUTED
            self._buttons[place.key].setChecked(place.key == key)
            self._buttons[place.key].setIcon(icon(place.icon, tone))

    def count(self, key: str, count: int) -> None:
        """Shows beside a page how many things there need the operator."""
        if count and key not in self._badges:
            self._badges[key] = Label(role="pill", tone=Tone.BAD)
            layout = row(STRETCH, self._badges[key])
            layout.setContentsMargins(0, 0, 8, 0)
            self._buttons[key].setLayout(layout)
        if badge := self._badges.get(key):
            badge.setText(number(count))
            badge.setVisible(count > 0)
