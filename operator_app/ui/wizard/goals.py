"""The wizard's first question: what is to be joined."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout

from operator_app.core.connector import Goal
from operator_app.core.registry import GOALS
from operator_app.ui.shell import Shell
from operator_app.ui.text import translate
from operator_app.ui.theme import Tone
from operator_app.ui.widgets import STRETCH, Glyph, Label, Tile, column, restyle, row


def open_page(shell: Shell) -> None:
    shell.go("wizard")


def goal_tiles(choose: Callable[[Goal], object]) -> QGridLayout:
    grid = QGridLayout()
    grid.setSpacing(12)
    for place, goal in enumerate(GOALS.values()):
        title, about = translate(goal.title), translate(goal.about)
        words = column(Label(title, "heading"), Label(about, tone=Tone.MUTED, wrap=True), STRETCH)
        words.setSpacing(4)
        content = row(words, spacing=14)
        content.insertWidget(0, Glyph(goal.icon, Tone.ACCENT, 36), 0, Qt.AlignmentFlag.AlignTop)
        content.setContentsMargins(18, 16, 18, 10)
        tile = Tile(content, title, partial(choose, goal))
        restyle(tile, role="goal")
        grid.addWidget(tile, *divmod(place, 2))
        grid.setColumnStretch(place % 2, 1)
    return grid
