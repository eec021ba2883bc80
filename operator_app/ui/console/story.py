"""One object: its ids at each node, its messages in order, and the versions that lost."""

from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFormLayout

from operator_app.core.fields import FieldLines, spread
from operator_app.core.filters import Filter, ObjectName
from operator_app.core.problems import Problem
from operator_app.operations import editing, objects
from operator_app.operations.objects import EditFate, Story, StoryEntry
from operator_app.ui.console.code import CodeView
from operator_app.ui.console.conflicts import CONFLICT, field_name
from operator_app.ui.console.parts import dotted
from operator_app.ui.console.wording import (
    queue_look,
    remark_on,
    route_of,
    state_look,
    state_of,
    time_width,
)
from operator_app.ui.dialogs import confirm
from operator_app.ui.formats import Look, moment, value_text
from operator_app.ui.nodes import node_column, show_node_column
from operator_app.ui.page import Page
from operator_app.ui.shell import Shell
from operator_app.ui.tables import RowTable, TableColumn
from operator_app.ui.text import advice_of, later, plural, title_of, tr, translate
from operator_app.ui.theme import Tone
from operator_app.ui.widgets import (
    STRETCH,
    Banner,
    Card,
    ElidedLabel,
    EmptyState,
    Label,
    boxed,
    button,
    column,
    row,
)
from operator_app.ui.words import field_title, type_title

_FATES = {
    EditFate.IN_FORCE: (later("In force"), Look("star", Tone.ACCENT)),
    EditFate.LOST: (later("Lost to a later edit"), Look("source-branch", Tone.WARNING)),
    EditFate.OVERWRITTEN: (later("Overwritten later"), Look("source-branch", Tone.MUTED)),
}
_MOST_IDS = 6
_GUID_LENGTH = 36


class StoryCard(Card):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self.name: ObjectName | None = None
        self._page = page
        self._story: Story | None = None
        self._empty = EmptyState(
            "timeline-text-outline",
            tr("Choose an object"),
            tr("Here you will see all that happened to it, in and out."),
        )
        self._title = ElidedLabel(role="heading")
        self._about = ElidedLabel(tone=Tone.MUTED)
        self._send = button(tr("Send again"), self._send_again, "send-outline")
        self._ids = QFormLayout(verticalSpacing=2, horizontalSpacing=14)
        self._ids.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        self.table: RowTable[StoryEntry] = RowTable(_columns(page.shell), lambda it: it.row.id)
        show_node_column(page.shell, self.table, 1)
        self.table.chosen.connect(self._show_chosen)
        self.table.opened.connect(self._open_message)

        self._remark = ElidedLabel(tone=Tone.MUTED)
        self._open = button(tr("Open the message"), self._open_message, role="link")
        self._difference = CodeView(tr("Difference"), difference=True)
        self._difference.setPlaceholderText(tr("It does not differ from the object as it is now."))
        self._difference.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self._difference.setMaximumHeight(170)
        take = button(tr("Take this one"), self._ask_to_take, "check", "primary")
        legend = tr("Red is what is here now; green is this version.")
        choice = row(take, Label(legend, tone=Tone.MUTED, wrap=True))
        choice.setStretch(1, 1)
        self._loser = boxed(column(self._difference, choice))

        self._conflicts = Banner()
        show = button(tr("Show"), lambda: page.shell.go("errors", "conflicts"), role="link")
        self._conflicts.buttons.addWidget(show)

        head = row(column(self._title, self._about, spacing=2), self._send)
        head.setStretch(0, 1)
        layout = column(head, self._ids, self.table, row(self._remark, STRETCH, self._open))
        layout.addWidget(self._loser, 1)
        layout.setStretch(2, 1)
        layout.insertWidget(1, self._conflicts)
        self._content = boxed(layout)
        self._content.hide()
        self.body.addWidget(self._empty)
        self.body.addWidget(self._content)

    def open(self, name: ObjectName) -> None:
        self.name, self._story = name, None
        self.refresh()

    def refresh(self) -> None:
        node, name = self._page.node, self.name

        def show(story: Story) -> None:
            if name is self.name:
                self._show(story)

        if name:
            tasks = self._page.shell.tasks
            tasks.latest(self, "", lambda: objects.story(node, name), show, self._show_unknown)

    def _show_unknown(self, problem: Problem) -> None:
        self._story = None
        self._empty.say("help-circle-outline", title_of(problem), advice_of(problem))
        self._content.hide()
        self._empty.show()

    def _show(self, story: Story) -> None:
        before, self._story = self._story, story
        if story == before:
            return
        self._empty.hide()
        self._content.show()
        self._title.setText(story.name or story.id or story.aliases[0][2])
        earlier = plural(
            "{n} earlier message is left out", "{n} earlier messages are left out", story.earlier
        )
        self._about.setText(
            dotted(
                type_title(story.type), tr("Deleted") * story.deleted, earlier * bool(story.earlier)
            )
        )
        self._send.setEnabled(story.id is not None)
        while self._ids.rowCount():
            self._ids.removeRow(0)
        label = self._page.shell.settings.label_of(story.local_node)
        here = tr("Id at {node}", node=label) if label else tr("Id here")
        ids = [(here, story.id or tr("Not created yet"))]
        ids += [(tr("Id at {node}", node=node), id) for node, _, id in story.aliases[:_MOST_IDS]]
        for title, id in dict.fromkeys(
            ids
        ):  # after a restore, a node also has an alias for its own
            value = Label(id, wrap=True, selectable=True)
            value.setMinimumWidth(value.fontMetrics().horizontalAdvance(id[:_GUID_LENGTH]))
            self._ids.addRow(Label(title, tone=Tone.MUTED), value)
        if fields := dict.fromkeys(field_name(each.field) for each in story.conflicts):
            self._conflicts.say(
                tr("In conflict: {fields}", fields=", ".join(fields)), "", *CONFLICT
            )
        else:
            self._conflicts.hide()
        self.table.put(story.chapters)
        if before is None and story.chapters:
            lost = [entry for entry in story.chapters[-5:] if entry.fate is EditFate.LOST]
            self.table.choose((lost or story.chapters)[-1].row.id)
            QTimer.singleShot(0, self, self._scroll_to_chosen)  # once the table has its height
        self._show_chosen()

    def _scroll_to_chosen(self) -> None:
        self.table.scrollTo(self.table.currentIndex())

    def _show_chosen(self) -> None:
        chosen = next(iter(self.table.selected()), None)
        self._open.setVisible(bool(chosen))
        remark = remark_on(chosen.row) if chosen else ""
        if chosen and not chosen.can_be_taken and any(it.can_be_taken for it in self.table.rows):
            remark = remark or tr("Choose a lost or overwritten version to compare it or take it.")
        self._remark.setText(_fate_of(chosen) if chosen and chosen.fields else remark)
        self._loser.setVisible(bool(chosen and chosen.can_be_taken))
        if chosen and chosen.can_be_taken:
            node, id = self._page.node, chosen.row.id
            self._page.shell.tasks.latest(
                self,
                "compare",
                lambda: editing.difference(*map(_as_lines, objects.named_versions(node, id))),
                self._difference.put,
                lambda problem: self._difference.put(title_of(problem)),
            )

    def _open_message(self) -> None:
        for chosen in self.table.selected():
            self._page.shell.go("messages", Filter(ids=(chosen.row.id,)))

    def _send_again(self) -> None:
        page, story = self._page, self._story
        if story and (id := story.id):
            page.act(
                lambda: objects.send_again(page.node.of_node(story.local_node), story.type, id),
                lambda _: page.shell.toast(tr("The object is sent again")),
            )

    def _ask_to_take(self) -> None:
        page, id = self._page, self.table.selected()[0].row.id
        confirm(
            page,
            tr("Put this version in force?"),
            tr(
                "These values are written here and sent to the other nodes. "
                "Other fields stay as they are."
            ),
            tr("Take this one"),
            lambda: page.act(
                lambda: objects.take(page.node, id),
                lambda _: page.shell.toast(tr("The version was taken")),
            ),
            danger=False,
        )


def _as_lines(content: Any) -> str:
    """Writes a line for each field, and for each row of a list, in one order for any system."""
    lines = []
    parts = spread(content if isinstance(content, dict) else {tr("Value"): content})
    for part in sorted(parts if content is not None else (), key=lambda part: part.path):
        title = field_title(part.path)
        if isinstance(part, FieldLines):
            lines += [f" {title}: {value_text(dict(sorted(it.items())))}" for it in part.rows]
        else:
            lines.append(f" {title}: {value_text(part.value)}")
    return "\n".join(" ⏎ ".join(line.splitlines()) for line in lines)


def _fate_of(entry: StoryEntry) -> str:
    fate = translate(_FATES[entry.fate][0]) if entry.fate else ""
    return f"{fate}: {', '.join(map(field_title, entry.fields))}" if entry.fields else fate


def _columns(shell: Shell) -> list[TableColumn[StoryEntry]]:
    return [
        TableColumn(
            tr("Time"),
            lambda each: moment(each.row.created),
            time_width(),
            tone=lambda _: Tone.MUTED,
        ),
        node_column(shell, lambda each: [each.row.local_node]),
        TableColumn(
            tr("Route"),
            lambda each: route_of(each.row),
            look=lambda each: queue_look(each.row),
        ),
        TableColumn(
            tr("State"),
            lambda each: state_of(each.row),
            look=lambda each: state_look(each.row),
        ),
        TableColumn(
            tr("Version"),
            _fate_of,
            14,
            optional=2,
            look=lambda each: _FATES[each.fate][1] if each.fate else None,
        ),
    ]
