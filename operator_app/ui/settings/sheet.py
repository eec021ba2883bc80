"""One form with its buttons: a section of the settings, a channel or a type."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import msgspec
from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QLayout, QWidget
from shiboken6 import isValid

from operator_app.core.connector import load
from operator_app.core.problems import Problem
from operator_app.core.registry import SYSTEMS
from operator_app.core.settings.alerts import AlertSettings
from operator_app.core.settings.mistakes import mistake_in
from operator_app.core.settings.root import AnyChannelSettings, from_tables, to_tables
from operator_app.operations import alerts, settings
from operator_app.operations.node import Node
from operator_app.operations.settings import Tables
from operator_app.ui.dialogs import confirm, show_problem
from operator_app.ui.extensions import panels_of
from operator_app.ui.settings.editors import TextEditor
from operator_app.ui.settings.fields import type_at
from operator_app.ui.settings.form import Form, Line
from operator_app.ui.settings.secret import RESERVED, SecretLine, save_secret
from operator_app.ui.settings.sections import SECTIONS, Path
from operator_app.ui.settings.view import View
from operator_app.ui.text import tr, translate
from operator_app.ui.theme import Tone
from operator_app.ui.widgets import STRETCH, Banner, Card, Label, button, column, row, scrolled

if TYPE_CHECKING:
    from operator_app.ui.shell import Shell

_IN_HOME = {cls.__struct_config__.tag for cls in SYSTEMS if cls.in_home}  # nothing to connect to


class Sheet(View):
    def __init__(
        self, shell: "Shell", path: Path, tables: Tables, go: Callable[[Path], object]
    ) -> None:
        super().__init__()
        self.path = path
        self._shell, self._go = shell, go
        self._section = path[0] if path else ""
        self._is_new = path[1:] == ("",)
        self._is_first = self._section == "channels" and not tables["channels"]
        self._saved = _part_of(tables, path)
        self._secret: SecretLine | None = None
        self._is_busy = False
        self._form = Form(type_at(path), self._make_secret, () if path else SECTIONS)
        self._form.put(self._saved or {})
        self._as_loaded = self._form.value()
        self._names = self._name_lines(tables)
        self._result = Banner()
        card = Card()
        card.body.setSpacing(12)
        for part in (*self._names.values(), self._form):
            card.body.addWidget(part)
        self._area = scrolled(column(card, *self._panels(), STRETCH, spacing=12))
        self.setLayout(column(self._head(), self._area, self._result, self._foot(), spacing=12))
        for editor in (self._form, *(line.editor for line in self._names.values())):
            editor.changed.connect(self._edited)
        QShortcut(QKeySequence.StandardKey.Save, self, self._save.click)
        self._edited()

    def follow(self, tables: Tables) -> None:
        if not (self.is_edited or self._is_busy) and _part_of(tables, self.path) != self._saved:
            self._go(self.path)

    def _head(self) -> QLayout:
        title, _, about = SECTIONS[self._section]
        if len(self.path) < 2:
            text = Label(translate(about), tone=Tone.MUTED, wrap=True)
            return column(Label(translate(title), "heading"), text, spacing=2)
        new = tr("New channel") if self._section == "channels" else tr("New type")
        up = partial(self._shell.go, "settings", self.path[:1])
        head = row(button("", up, "arrow-left", "flat", translate(title)))
        head.addWidget(Label(self.path[1] or new, "heading", wrap=True), 1)
        if not self._is_new:
            head.addWidget(button(tr("Delete…"), self._ask_to_delete, "delete-outline", "flat"))
        return head

    def _foot(self) -> QLayout:
        caption = tr("Send a test notice") if self._section == "alerts" else tr("Test connection")
        self._test = button(caption, self._try_out, "connection")
        self._revert = button(tr("Revert"), partial(self._reload, self.path))
        caption = tr("Save and start") if self._is_first else tr("Save")
        self._save = button(caption, self._begin_saving, role="primary")
        return row(self._test, STRETCH, self._revert, self._save)

    def _name_lines(self, tables: Tables) -> dict[str, Line]:
        lines, is_channel = {}, self._section == "channels"
        if self._is_new and is_channel and not tables["node"].strip():
            about = tr("How the other nodes know this one, such as “shop”")
            lines["node"] = Line(tr("This node's name"), TextEditor(), about)
        if self._is_new:
            title = tr("Channel's name") if is_channel else tr("Type's name")
            about = tr("Letters and digits, without spaces. It cannot be changed later")
            about = about if is_channel else tr("As in the local system, such as Catalog.Partners")
            lines["name"] = Line(title, TextEditor(), about)
            lines["name"].editor.put("main" if self._is_first else "")
        self._taken = set(tables[self._section]) if self._is_new else set()
        return lines

    def _panels(self) -> list[QWidget]:
        kind, name = (self._saved or {}).get("kind"), "".join(self.path[1:])
        panels = [] if self._is_new else panels_of(self._section, kind)
        return [load(panel.make)(self._shell, name) for panel in panels]

    def _make_secret(self, section: type) -> Line:
        name = RESERVED.get(section) or self.path[-1]
        self._secret = SecretLine(self._shell, section, name)
        self._secret.editor.changed.connect(self._edited)
        return self._secret

    def _typed_secret(self) -> str:
        """Not one that was typed for another kind, whose line has left the form."""
        secret = self._secret
        return secret.typed if secret and isValid(secret) and not secret.isHidden() else ""

    def _edited(self) -> None:
        value = self._form.value()
        self.is_edited = value != self._as_loaded or bool(self._typed_secret())
        self._result.hide()
        self._revert.setEnabled(self.is_edited)
        self._save.setEnabled((self.is_edited or self._is_new) and not self._is_busy)
        testable = self._section in ("channels", "system", "alerts")
        self._test.setVisible(testable and value.get("kind") not in _IN_HOME)

    def _set_busy(self, is_busy: bool) -> None:
        self._is_busy = is_busy
        self._test.setEnabled(not is_busy)
        self._edited()

    def _checked(self) -> tuple[Path, Any] | None:
        """The entry's path and its values, unless the form has a mistake, which is then shown."""
        if focused := QApplication.focusWidget():
            focused.clearFocus()  # a number that is out of range is corrected on leaving it
        mistake, path = "", self.path
        for key, line in reversed(self._names.items()):
            name = line.editor.value()
            path = (self._section, name) if key == "name" else path
            if not name:
                line.complain(mistake := tr("Fill in “{field}”", field=line.title))
            elif key == "name" and name in self._taken:
                line.complain(mistake := tr("“{name}” is listed twice", name=name))
        mistake = mistake or self._form.mistake()
        if self._secret and isValid(self._secret):
            mistake = mistake or self._secret.mistake(self._form.value())
        if mistake:
            self._complain(mistake)
            return None
        return path, self._form.value()

    def _complain(self, mistake: str) -> None:
        self._result.say(mistake, "", "alert-circle", Tone.BAD)
        QTimer.singleShot(0, self, self._scroll_to_focus)

    def _scroll_to_focus(self) -> None:
        if focused := self.focusWidget():
            self._area.ensureWidgetVisible(focused)

    def _try_out(self) -> None:
        if not (checked := self._checked()):
            return
        (path, value), secret = checked, self._typed_secret()

        def end(problem: Problem | None) -> None:
            self._test.setEnabled(True)
            if (value, secret) != (self._form.value(), self._typed_secret()):
                return  # the answer is about what the form held before
            is_notice = self._section == "alerts"
            words = tr("The test notice was sent") if is_notice else tr("The connection works")
            if problem:
                self._result.tell(problem)
            else:
                self._result.say(words, "", "check-circle", Tone.GOOD)

        self._test.setEnabled(False)
        self._result.say(tr("Testing…"), "", "progress-clock", Tone.ACCENT)
        self._shell.tasks.run(
            self, partial(_try_out, self._shell.node, path, value, secret), end, end
        )

    def _begin_saving(self) -> None:
        if not (checked := self._checked()):
            return
        (path, value), secret, shell = checked, self._typed_secret(), self._shell
        node_name = {"node": line.editor.value()} if (line := self._names.get("node")) else {}

        def keep_secret(_: object) -> None:
            if secret and self._secret:
                save_secret(shell, self, self._secret.name or path[-1], secret, finish)
            else:
                finish(True)

        def finish(has_secret: bool) -> None:
            self._reload(path)
            if self._section in ("system", "types"):
                shell.tasks.run(shell, partial(settings.check_rules, shell.node))
            if not has_secret:
                shell.toast(tr("The settings were saved without the secret"), Tone.WARNING)
            elif self._is_first:
                shell.start_engine()
                shell.go("overview")
            else:
                shell.toast(tr("Settings saved"))

        def edit(tables: Tables) -> Tables:
            return _with_part(tables | node_name, path, value)

        self._set_busy(True)
        shell.tasks.run(self, lambda: settings.change(shell.node, edit), keep_secret, self._refused)

    def _refused(self, problem: Problem) -> None:
        self._set_busy(False)
        if mistake := mistake_in(problem):
            self._complain(self._form.complain(mistake))
        else:
            show_problem(self, problem)

    def _reload(self, path: Path) -> None:
        self.is_edited = False
        self._go(path)

    def _ask_to_delete(self) -> None:
        (section, name), node = self.path, self._shell.node

        def delete() -> None:
            settings.change(node, lambda tables: _with_part(tables, self.path, None))

        def start() -> None:
            self._shell.tasks.run(self, delete, lambda _: self._reload((section,)), self._refused)

        text = tr("Objects of this type are then copied as they are.")
        if section == "channels":
            text = tr("Messages that wait for this channel will fail. They are kept.")
        confirm(self, tr("Delete “{name}”?", name=name), text, tr("Delete"), start, danger=True)


def _part_of(tables: Tables, path: Path) -> Any:
    if not path:
        return {key: value for key, value in tables.items() if key not in SECTIONS}
    return tables[path[0]].get(path[1]) if path[1:] else tables[path[0]]


def _with_part(tables: Tables, path: Path, value: Any) -> Tables:
    """None takes an entry out."""
    if path[1:]:
        entries = tables[path[0]] | {path[1]: value}
        value = {name: entry for name, entry in entries.items() if entry is not None}
    return tables | ({path[0]: value} if path else value)


def _try_out(node: Node, path: Path, value: Any, secret: str) -> None:
    if path[0] == "channels":
        settings.check_channel(node, path[1], msgspec.convert(value, AnyChannelSettings), secret)
    elif path[0] == "system":
        saved = to_tables(node.settings)
        tables = {"system": value, "types": saved["types"], "handlers": saved["handlers"]}
        settings.check_system(node, from_tables(tables), secret)
    else:
        alerts.send_test(node, msgspec.convert(value, AlertSettings), secret)
