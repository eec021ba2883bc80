"""The menu bar, and with it the keyboard shortcuts."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QAction, QActionGroup, QDesktopServices, QKeySequence
from PySide6.QtWidgets import QMenu

from operator_app import __version__
from operator_app.core.connector import MenuItem, load
from operator_app.core.languages import LANGUAGES
from operator_app.operations import desktop
from operator_app.operations.engine import Phase
from operator_app.ui import theme
from operator_app.ui.dialogs import Dialog, ask_folder, confirm
from operator_app.ui.extensions import MENU_ITEMS, hidden_items
from operator_app.ui.formats import Look
from operator_app.ui.preferences import Preferences
from operator_app.ui.shell import Shell
from operator_app.ui.sidebar import LISTED
from operator_app.ui.text import tr, translate
from operator_app.ui.theme import Tone
from operator_app.ui.unattended import UnattendedSwitch
from operator_app.ui.widgets import Label, plain_caption


def add(
    menu: QMenu, text: str, call: Callable[[], object], icon: str = "", keys: str = ""
) -> QAction:
    action = menu.addAction(plain_caption(text))
    action.setShortcut(QKeySequence(keys))
    action.setMenuRole(QAction.MenuRole.NoRole)
    if icon:
        action.setIcon(theme.icon(icon))
    action.triggered.connect(lambda: call())
    return action


class Menus(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self._preferences = Preferences()
        self._extensions: dict[MenuItem, QAction] = {}
        self._fill_file(self._menu(tr("&File")))
        self._fill_exchange(self._menu(tr("E&xchange")))
        self._fill_view(self._menu(tr("&View")))
        self._fill_help(self._menu(tr("&Help")))
        shell.pulse.beat.connect(self._update)
        self._update()

    def _menu(self, title: str) -> QMenu:
        menu = QMenu(title, self._shell)
        self._shell.menuBar().addMenu(menu)
        return menu

    def _fill_file(self, menu: QMenu) -> None:
        shell = self._shell
        for text, name, icon in (
            (tr("Import settings…"), "import_settings", "file-import-outline"),
            (tr("Export settings…"), "export_settings", "file-export-outline"),
        ):
            add(menu, text, partial(self._call, f"ui.transfers:{name}"), icon)
        report = partial(self._call, "ui.overview.report:ask_for_report")
        add(menu, tr("Report for a period…"), report, "file-table-outline")
        self._extend(menu, "file")
        homes = _submenu(menu, tr("Switch data folder"))
        for path in self._preferences.homes():
            action = add(homes, str(path), partial(shell.leave_for, path))
            action.setEnabled(path != shell.node.home.path)
        homes.addSeparator()
        title = tr("Choose a data folder, or an empty folder for a new node")
        add(homes, tr("Another folder…"), lambda: ask_folder(shell, title, self._switch_to))
        add(menu, tr("Open the data folder"), partial(_reveal, shell.node.home.path), "folder-open")
        menu.addSeparator()
        leave = add(menu, tr("Quit"), partial(shell.leave_for, None), keys="Ctrl+Q")
        leave.setMenuRole(QAction.MenuRole.QuitRole)

    def _fill_exchange(self, menu: QMenu) -> None:
        pulse, home = self._shell.pulse, self._shell.node.home.path
        self.start = add(menu, tr("Start"), pulse.start, "play", "Ctrl+Shift+R")
        self.stop = add(menu, tr("Stop"), pulse.stop, "stop", "Ctrl+Shift+X")
        self._force = add(menu, tr("Force stop"), pulse.force, "flash")
        self._extend(menu, "exchange")
        on_launch = menu.addAction(tr("Start when the window opens"))
        on_launch.setCheckable(True)
        on_launch.setChecked(self._preferences.starts_on_launch(home))
        on_launch.toggled.connect(partial(self._preferences.start_on_launch, home))
        unattended = UnattendedSwitch(self._shell)
        menu.addAction(unattended)
        menu.aboutToShow.connect(unattended.refresh)

    def _fill_view(self, menu: QMenu) -> None:
        shell = self._shell
        elsewhere = {item.title for item in MENU_ITEMS}  # offered only where they are used
        for digit, place in enumerate((it for it in LISTED if it.title not in elsewhere), 1):
            keys = "Ctrl+," if place.key == "settings" else f"Ctrl+{digit}" * (digit < 10)
            add(menu, translate(place.title), partial(shell.go, place.key), place.icon, keys)
        menu.addSeparator()
        add(menu, tr("Back"), shell.back, "arrow-left", "Alt+Left")
        add(menu, tr("Find"), shell.find_text, "magnify", "Ctrl+F")
        add(menu, tr("Refresh"), shell.refresh, "refresh", "F5")
        menu.addSeparator()
        themes = {"": tr("As the system"), "light": tr("Light"), "dark": tr("Dark")}
        self._choice(_submenu(menu, tr("Theme")), "theme", themes, theme.apply)
        languages = {"": tr("As the system"), **LANGUAGES}
        self._choice(_submenu(menu, tr("Language")), "language", languages, shell.change_language)

    def _fill_help(self, menu: QMenu) -> None:
        guide = partial(self._call, "ui.help:show_guide")
        add(menu, tr("Operator's guide"), guide, "help-circle-outline", "F1")
        logs = self._shell.node.home.path / "logs"
        add(menu, tr("Open the folder of logs"), partial(_reveal, logs), "folder-text-outline")
        self._extend(menu, "help")
        about = add(menu, tr("About Exchange Operator"), self._about)
        about.setMenuRole(QAction.MenuRole.AboutRole)

    def _extend(self, menu: QMenu, name: str) -> None:
        menu.addSeparator()
        for item in MENU_ITEMS:
            if item.menu == name:
                call = partial(self._call, item.call)
                self._extensions[item] = add(menu, translate(item.title), call, item.icon)
        menu.addSeparator()

    def _choice(
        self, menu: QMenu, name: str, choices: dict[str, str], apply: Callable[[str], object]
    ) -> None:
        def choose(value: str) -> None:
            self._preferences.setValue(name, value)
            apply(value)

        group = QActionGroup(menu)
        for value, text in choices.items():
            action = group.addAction(add(menu, text, partial(choose, value)))
            action.setCheckable(True)
            action.setChecked(value == self._preferences.text(name))

    def _switch_to(self, folder: Path) -> None:
        switch = partial(self._shell.leave_for, folder)
        if desktop.is_home(folder):
            switch()
            return
        title = tr("Make a new node in {folder}?", folder=folder)
        text = tr("There is no node in this folder yet. It will be closed to other users.")
        confirm(self._shell, title, text, tr("Create"), switch, danger=False)

    def _call(self, name: str) -> None:
        load(name)(self._shell)

    def _update(self) -> None:
        engine = self._shell.pulse.engine
        self.start.setEnabled(engine.phase is Phase.STOPPED)
        self.stop.setEnabled(engine.phase in (Phase.STARTING, Phase.RUNNING))
        self._force.setEnabled(engine.may_force)
        if status := self._shell.pulse.status:
            hidden = hidden_items(status.settings)
            for item, action in self._extensions.items():
                action.setVisible(item not in hidden)

    def _about(self) -> None:
        dialog = Dialog(
            self._shell,
            f"{tr('Exchange Operator')} {__version__}",
            tr("Data exchange for companies that run on 1C: nothing lost, nothing applied twice."),
            Look("swap-horizontal-circle", Tone.ACCENT),
        )
        home = tr("Data folder: {path}", path=self._shell.node.home.path)
        dialog.body.addWidget(Label(home, tone=Tone.MUTED, wrap=True, selectable=True))
        dialog.add_close()
        dialog.open()


def _submenu(menu: QMenu, title: str) -> QMenu:
    inner = QMenu(title, menu)
    menu.addMenu(inner)
    return inner


def _reveal(folder: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(folder))
