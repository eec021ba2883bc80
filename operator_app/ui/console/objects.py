"""The objects that were exchanged, and the story of one."""

from dataclasses import replace
from typing import TYPE_CHECKING

from operator_app.core.filters import ObjectName
from operator_app.core.listed import ListedObject
from operator_app.operations import messages, objects
from operator_app.operations.bulk import Changed
from operator_app.operations.node import Node
from operator_app.ui.console import actions
from operator_app.ui.console.conflicts import CONFLICT
from operator_app.ui.console.parts import FilterBox, RowLimit, split, typed_search
from operator_app.ui.console.story import StoryCard
from operator_app.ui.dialogs import confirm
from operator_app.ui.nodes import NodeFilter, ask_node, node_column, show_node_column
from operator_app.ui.page import Page
from operator_app.ui.tables import RowTable, TableColumn
from operator_app.ui.text import plural, tr
from operator_app.ui.theme import Tone
from operator_app.ui.widgets import EmptyState, boxed, button, column, row
from operator_app.ui.words import type_title

if TYPE_CHECKING:
    from operator_app.ui.shell import Shell


class ObjectsPage(Page):
    refresh_every = 2.0

    def __init__(self, shell: "Shell") -> None:
        super().__init__(shell)
        self._empty = EmptyState("cube-outline", "")
        self.table: RowTable[ListedObject] = RowTable(
            _columns(shell), lambda each: (each.local_node, each.type, each.id), self._empty
        )
        show_node_column(shell, self.table, 2)
        self.table.chosen.connect(self._show_chosen)
        self._row_limit = RowLimit(self.table, self._read_list)
        self._search = typed_search(tr("Find by name, number or id"), self._row_limit.start_over)
        self._type = FilterBox(tr("Type"), tr("All types"), self._row_limit.start_over, 6)
        self._system = NodeFilter(shell, self._row_limit.start_over)
        self._send_type = button(tr("Send the whole type again…"), self._ask_type, "send-outline")
        self.head.addWidget(self._send_type)
        self.story = StoryCard(self)
        finder = boxed(column(self._search, row(self._system, self._type), self.table))
        self._system.follow_pulse()
        self.body.addWidget(split("objects", finder, self.story, (350, 700)), 1)

    def open(self, argument: ObjectName) -> None:
        self.table.clearSelection()
        self.story.open(argument)

    def refresh(self) -> None:
        self.story.refresh()
        self.read(
            lambda: messages.choices(self.node).types,
            lambda types: self._type.offer((type, type_title(type)) for type in types),
            "types",
        )
        if not self._search.text().strip():  # a search through contents is too dear to repeat
            self._read_list()

    def _read_list(self) -> None:
        limit, type, words = self._row_limit.rows, self._type.value, self._search.text()
        at = self._system.local_node
        self.read(lambda: objects.listing(self.node, limit, type, words, at), self.table.put)
        if type or words:
            self._empty.say("magnify", tr("Nothing matches"))
        else:
            advice = tr("An object appears here once it has been sent or received.")
            self._empty.say("cube-outline", tr("No objects yet"), advice)

    def _show_chosen(self) -> None:
        for chosen in self.table.selected():
            self.story.open(ObjectName(chosen.type, chosen.id, local_node=chosen.local_node))

    def _ask_type(self) -> None:
        type = self._type.value or (self.story.name.type if self.story.name else "")
        if not type:
            self._type.showPopup()
            self.shell.toast(tr("Choose a type first"), Tone.MUTED)
            return
        ask_node(self.shell, tr("Send again"), lambda node: self._confirm_type(node, type))

    def _confirm_type(self, node: Node, type: str) -> None:
        def done(changed: Changed) -> None:
            said = plural("{n} object is sent again", "{n} objects are sent again", changed.count)
            actions.report(self, changed, said)

        confirm(
            self,
            tr("Send every {type} again?", type=type_title(type)),
            tr("Each goes as it is now. A node that has it already is left as it is."),
            tr("Send again"),
            lambda: self.act_long(
                tr("Registering"),
                lambda progress: objects.send_type_again(node, type, progress),
                done,
            ),
            danger=False,
        )


def _columns(shell: "Shell") -> list[TableColumn[ListedObject]]:
    return [
        TableColumn(
            tr("Object"),
            lambda each: each.name or each.id,
            look=lambda each: CONFLICT if each.in_conflict else None,
            tone=lambda each: Tone.MUTED if each.deleted else Tone.TEXT,
        ),
        TableColumn(
            tr("Type"), lambda each: each.type.rpartition(".")[2], tone=lambda _: Tone.MUTED
        ),
        # Never left out: without it, an object that two systems hold looks doubled.
        replace(node_column(shell, lambda each: [each.local_node]), optional=0),
    ]
