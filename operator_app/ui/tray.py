"""The icon in the system's tray: the verdict at a glance, and a notice when it changes."""

import time
from functools import cache, partial

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QIcon, QPainter, QPen
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from operator_app.core.alerts import Alert, AlertState, mark_told, news_for, notice_of
from operator_app.operations.status import ENGINE
from operator_app.ui.menus import Menus, add
from operator_app.ui.shell import Shell
from operator_app.ui.text import tr, translate
from operator_app.ui.theme import Tone, app_icon, colour
from operator_app.ui.verdict import verdict_on

# Some desktops find markup in a tray's texts and some do not, so escaping would show on those.
_NO_MARKUP = str.maketrans("<>", "‹›")


class Tray(QSystemTrayIcon):
    def __init__(self, shell: Shell, menus: Menus) -> None:
        super().__init__(app_icon(), shell)
        self._shell = shell
        self._alert_state = AlertState()
        self._tone: Tone | None = None
        menu = QMenu(shell)
        add(menu, tr("Open the window"), shell.come_forward)
        menu.addActions([menus.start, menus.stop])
        menu.addSeparator()
        add(menu, tr("Close the program"), partial(shell.leave_for, None))
        self.setContextMenu(menu)
        self.activated.connect(self._activate)
        self.messageClicked.connect(shell.come_forward)
        shell.pulse.beat.connect(self._update)

    def tell(self, title: str, text: str, is_trouble: bool = False) -> None:
        icon = self.MessageIcon.Warning if is_trouble else self.MessageIcon.Information
        self.showMessage(title.translate(_NO_MARKUP), text.translate(_NO_MARKUP), icon)

    def _activate(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason != self.ActivationReason.Context:
            self._shell.come_forward()

    def _update(self) -> None:
        engine, status = self._shell.pulse.engine, self._shell.pulse.status
        if status is None:
            return
        verdict, node = verdict_on(engine, status), self._shell.sidebar.node_name.text()
        self.setToolTip(f"{node}: {verdict.title}".translate(_NO_MARKUP))
        if verdict.look.tone is not self._tone:
            self._tone = verdict.look.tone
            self.setIcon(_with_light(self._tone))
        own = [Alert(ENGINE, engine.problem)] if engine.problem else []
        now = time.monotonic()
        self._alert_state.follow([*own, *status.alerts], now)
        if news := news_for(0, self._alert_state.ripe(now, status.settings.alerts.after)):
            self.tell(*notice_of(news, node, translate))
            mark_told(0, news)


@cache
def _with_light(tone: Tone) -> QIcon:
    picture = app_icon().pixmap(64, 64)
    picture.setDevicePixelRatio(1)
    side = picture.width()
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(Qt.GlobalColor.white, side / 16))
        painter.setBrush(colour(tone))
        painter.drawEllipse(QRect(side // 2, side // 2, side * 7 // 16, side * 7 // 16))
    return QIcon(picture)
