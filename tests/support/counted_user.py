"""Counts what a set-up costs its user: clicks, and fields that are typed into."""

from PySide6.QtCore import Qt

from operator_app.ui.text import tr


class CountedUser:
    """Uses real mouse and key events. A field costs a click too, and a list two."""

    def __init__(self, user):
        self.user, self.clicks, self.typed = user, 0, []

    def __getattr__(self, name):
        return getattr(self.user, name)

    def click(self, caption):
        button = self.user.button(caption)
        self.clicks += 1
        self.qtbot.mouseClick(button, Qt.MouseButton.LeftButton, pos=_near_left(button))
        self.qtbot.wait(1)

    def type(self, name, text):
        self.clicks += 1
        self.typed.append(name)
        self.user.fill(name, text)

    def choose(self, name, words):
        box = self.user.field(name)
        assert box.findText(words) >= 0, [box.itemText(it) for it in range(box.count())]
        self.clicks += 2
        box.setCurrentIndex(box.findText(words))
        self.qtbot.wait(1)
        self.settle()

    def keep_in_memory(self):
        """Tests have no keyring."""
        self.click(tr("Keep in memory"))


def _near_left(button):
    point = button.rect().center()
    point.setX(8)
    return point
