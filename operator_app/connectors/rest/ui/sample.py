"""Shows what a service has really sent, as a tree in which the list and the id are picked."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QAbstractItemView, QTreeWidget, QTreeWidgetItem

from operator_app.connectors.rest import operations
from operator_app.connectors.rest.paths import as_text, value_at
from operator_app.connectors.rest.resource import Resource
from operator_app.connectors.rest.settings import ResourceSettings
from operator_app.core.problems import Trouble
from operator_app.operations.node import Node
from operator_app.ui.dialogs import Dialog
from operator_app.ui.text import plural, title_of, tr
from operator_app.ui.theme import Tone
from operator_app.ui.widgets import STRETCH, Banner, button, row

if TYPE_CHECKING:
    from operator_app.ui.shell import Shell

ROWS_SHOWN = 3  # of a list
MOST_LINES = 3000
LONGEST_VALUE = 200

Steps = tuple[str | int, ...]


def fetch_sample(shell: "Shell", node: Node, type: str, of_webhook: bool) -> None:
    def fetch(_: object) -> tuple[Any, ResourceSettings]:
        sample = operations.sample(node, type, of_webhook)
        return sample, operations.service_of(node).resources[type]

    def show(found: tuple[Any, ResourceSettings]) -> None:
        sample, settings = found
        SampleDialog(shell, node, Resource(type, settings), sample, of_webhook).open()

    shell.tasks.run_long(shell, tr("Fetching a sample"), fetch, show, may_cancel=False)


class SampleDialog(Dialog):
    def __init__(
        self, shell: "Shell", node: Node, resource: Resource, sample: Any, of_webhook: bool
    ) -> None:
        about = tr("Select the list of objects, then the id's field. With Ctrl, several fields.")
        super().__init__(shell, tr("A sample of {type}", type=resource.type), about, width=700)
        self._shell, self._node, self._type = shell, node, resource.type
        self._sample, self._of_webhook = sample, of_webhook
        settings = resource.settings
        self._items = settings.webhook_items if of_webhook else settings.poll.items
        self._id = settings.id
        self._steps: dict[QTreeWidgetItem, Steps] = {}
        self.tree = QTreeWidget()
        self.tree.setHeaderLabels([tr("Field"), tr("Value")])
        self.tree.setAccessibleName(self.title.text())
        self.tree.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self._add(self.tree.invisibleRootItem(), tr("All of it"), sample, ())
        self.tree.expandAll()
        self.tree.setColumnWidth(0, 280)
        self.tree.itemSelectionChanged.connect(self._show)
        self._as_list = button(tr("These are the objects"), self._pick_list, "format-list-bulleted")
        self._as_id = button(tr("This is the id"), self._pick_id, "identifier")
        self._result = Banner()
        self.body.addWidget(self.tree, 1)
        self.body.addLayout(row(self._as_list, self._as_id, STRETCH))
        self.body.addWidget(self._result)
        self.add_cancel()
        self._save_button = self.add_button(tr("Save"), self._save, "primary")
        self.resize(760, 620)
        self._show()

    def _add(self, parent: QTreeWidgetItem, name: str, value: Any, steps: Steps) -> None:
        text = as_text(value)[:LONGEST_VALUE].replace("\n", " ")
        children: Iterable[tuple[str | int, Any]] = value.items() if isinstance(value, dict) else ()
        if isinstance(value, list):
            text, children = tr("a list of {n}", n=len(value)), enumerate(value[:ROWS_SHOWN])
        line = QTreeWidgetItem(parent, [name[:LONGEST_VALUE], text])
        self._steps[line] = steps
        for step, child in children:
            if len(self._steps) < MOST_LINES:
                label = step if isinstance(step, str) else str(step + 1)
                self._add(line, label, child, (*steps, step))

    def _selected_list(self) -> str | None:
        paths = [_path_of(self._steps[line]) for line in self.tree.selectedItems()]
        is_one = len(paths) == 1 and isinstance(value_at(self._sample, paths[0]), dict | list)
        return paths[0] if is_one else None

    def _selected_id(self) -> tuple[str, ...]:
        """The selected fields' paths within an object; none if one lies elsewhere."""
        is_list = isinstance(value_at(self._sample, self._items), list)
        start, fields = self._items and f"{self._items}.", []
        for line in self.tree.selectedItems():
            path = _path_of(self._steps[line])
            if not (path.startswith(start) and as_text(value_at(self._sample, path))):
                return ()
            field = path.removeprefix(start)
            fields.append(field.partition(".")[2] if is_list else field)
        return tuple(dict.fromkeys(filter(None, fields)))

    def _pick_list(self) -> None:
        self._items = self._selected_list() or ""
        self._show()

    def _pick_id(self) -> None:
        self._id = self._selected_id()
        self._show()

    def _show(self) -> None:
        self._as_list.setEnabled(self._selected_list() is not None)
        self._as_id.setEnabled(bool(self._selected_id()))
        resource = Resource(self._type, ResourceSettings(id=self._id))
        try:
            ids = [resource.id_of(item) for item in resource.items_in(self._sample, self._items)]
        except Trouble as trouble:
            self._save_button.setEnabled(False)
            self._result.say(title_of(trouble.problem), "", "cursor-default-click", Tone.ACCENT)
            return
        self._save_button.setEnabled(True)
        shown = ", ".join(id[:40] for id in ids[:ROWS_SHOWN]) + ", …" * (len(ids) > ROWS_SHOWN)
        if len(set(ids)) < len(ids):
            self._result.say(tr("Several objects have the same id"), shown, "alert", Tone.WARNING)
        else:
            found = plural("{n} object is found", "{n} objects are found", len(ids))
            self._result.say(found, shown, "check-circle", Tone.GOOD)

    def _save(self) -> None:
        shell, choice = self._shell, (self._type, self._items, self._id, self._of_webhook)
        node = self._node
        shell.tasks.run(shell, lambda: operations.pick(node, *choice), lambda _: shell.refresh())
        self.accept()


def _path_of(steps: Steps) -> str:
    return ".".join(map(str, steps))
