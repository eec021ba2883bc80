"""Lists the nodes of other homes with what they report, and the types that are passed over here."""

from functools import partial

from PySide6.QtWidgets import QGridLayout

from operator_app.core.naming import shortened
from operator_app.core.problems import Problem
from operator_app.core.states import State
from operator_app.operations import peers
from operator_app.operations.peers import PassedOver, Peer, PeerState
from operator_app.operations.status import NodeStatus, Status
from operator_app.ui.console import actions
from operator_app.ui.console.parts import dotted
from operator_app.ui.dialogs import Dialog
from operator_app.ui.formats import STATE_LOOKS, moment, number, relative, state_name
from operator_app.ui.overview.channels import StatusGrid
from operator_app.ui.page import Page
from operator_app.ui.shell import Shell
from operator_app.ui.text import advice_of, later, plural, title_of, tr, translate
from operator_app.ui.theme import Tone
from operator_app.ui.widgets import (
    STRETCH,
    Card,
    ElidedLabel,
    Glyph,
    Label,
    add_titles,
    button,
    clear,
    row,
)
from operator_app.ui.words import type_title

MOST_ROWS = 12
_LONGEST_NAME = 30
_STATES = {  # the most urgent first
    PeerState.FAILING: (later("Has errors"), Tone.BAD),
    PeerState.DOWN: (later("System down"), Tone.BAD),
    PeerState.SILENT: (later("Silent"), Tone.WARNING),
    PeerState.WAITING: (later("Waits"), Tone.WARNING),
    PeerState.IN_TOUCH: (later("In touch"), Tone.GOOD),
    PeerState.NO_RECEIPTS: (later("No receipts"), Tone.MUTED),
}


class OtherNodes(StatusGrid):
    def __init__(self, page: Page) -> None:
        super().__init__(page, time_columns=(3,))
        self._rows: dict[tuple[str, str], _PeerRow] = {}

    def put(self, status: Status) -> None:
        found = [(node, peer) for node in status.nodes for peer in node.peers]
        found.sort(key=lambda it: [*_STATES].index(peers.state_of(it[1], status.at)))
        shown = {(node.local_node, peer.name): peer for node, peer in found[:MOST_ROWS]}
        self.setVisible(bool(shown))
        if shown.keys() != self._rows.keys():
            clear(self._grid)
            titles = (tr("Other node"), tr("State"), tr("Our messages there"), tr("Last contact"))
            add_titles(self._grid, titles)
            self._rows = {
                key: _PeerRow(self._page, key[0], shown[key], self._grid, line)
                for line, key in enumerate(sorted(shown), 1)
            }
        for key, peer in shown.items():
            self._rows[key].put(peer, status)


class _PeerRow:
    def __init__(self, page: Page, local_node: str, peer: Peer, grid: QGridLayout, line: int):
        self._page, self._node, self._peer = page, page.node.of_node(local_node), peer
        self._name, self._state = Label(role="strong"), Label(role="pill")
        self._text, self._last = ElidedLabel(), Label()
        for place, widget in enumerate((self._name, self._state, self._text, self._last)):
            grid.addWidget(widget, line, place)
        grid.addWidget(button(tr("Details"), self._ask_details, role="link"), line, 4)

    def put(self, peer: Peer, status: Status) -> None:
        self._peer, state = peer, peers.state_of(peer, status.at)
        own = status.settings.label_of(self._node.local_node)
        name = shortened(peer.name, _LONGEST_NAME)
        self._name.setText(f"{own} → {name}" if own else name)
        title, tone = _STATES[state]
        self._state.put(translate(title), tone)
        causes = peer.summary.causes[:1] if peer.summary else ()
        text = dotted(_counts_of(peer), *(title_of(it.problem) for it in causes))
        self._text.put(text, Tone.BAD if tone is Tone.BAD else Tone.MUTED)
        self._last.setText(relative(peer.last_contact))

    def _ask_details(self) -> None:
        self._page.act(partial(peers.obstacle, self._node, self._peer.channel), self._show_details)

    def _show_details(self, obstacle: Problem | None) -> None:
        peer, page = self._peer, self._page
        text = _counts_of(peer)
        if obstacle:
            text = f"{title_of(obstacle)}. {advice_of(obstacle)}"
        elif not peer.answers:
            text = tr("It is an older version or another program, and reports nothing back.")
        dialog = Dialog(page, tr("Our messages at “{node}”", node=peer.name), text, width=600)
        for cause in peer.summary.causes if peer.summary else ():
            words = dotted(
                f"{state_name(cause.state)}: {number(cause.count)}", title_of(cause.problem)
            )
            line = row(Glyph(*STATE_LOOKS[cause.state]), Label(words, wrap=True, selectable=True))
            line.setStretch(1, 1)
            dialog.body.addLayout(line)
        dated = tr("Last contact: {time}", time=moment(peer.last_contact))
        dialog.body.addWidget(Label(dated, tone=Tone.MUTED))
        tip = tr("For a node that is gone for good. It is listed again if it gets in touch.")
        dialog.buttons.insertWidget(
            0, button(tr("Take off the list"), dialog.accept, role="link", tip=tip)
        )
        dialog.accepted.connect(lambda: page.act(partial(peers.forget, self._node, peer.name)))
        if peer.summary and peer.summary.unfinished:
            show = partial(show_unfinished, page.shell, self._node.local_node, peer.name)
            dialog.add_button(tr("Show the messages"), show).clicked.connect(dialog.reject)
        dialog.add_close()
        dialog.open()


def show_unfinished(shell: Shell, local_node: str, peer: str) -> None:
    find = partial(peers.unfinished_at, shell.node.of_node(local_node), peer)
    shell.tasks.run(shell, find, partial(shell.go, "messages"))


def _counts_of(peer: Peer) -> str:
    if peer.summary is None:
        return tr("It has not reported yet") if peer.answers else tr("Not known")
    summary = peer.summary
    counts = {
        State.FAILED: summary.failed,
        State.POSTPONED: summary.postponed,
        State.PENDING: summary.pending,
    }
    parts = [f"{state_name(state)}: {number(count)}" for state, count in counts.items() if count]
    return dotted(*parts) or tr("No failures or waits among those received")


class PassedOverTypes(Card):
    """Lists the types that came and were not taken, so that a mistyped setting is seen."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self._labels: dict[tuple[str, str], ElidedLabel] = {}
        self.body.setSpacing(2)
        self.body.setContentsMargins(16, 10, 10, 8)

    def put(self, status: Status) -> None:
        found = [(node, group) for node in status.nodes for group in node.passed_over]
        found.sort(key=lambda it: -it[1].messages)
        shown = {(node.local_node, it.type): (node, it) for node, it in found[:MOST_ROWS]}
        self.setVisible(bool(shown))
        if shown.keys() != self._labels.keys():
            clear(self.body)
            title = tr("Passed over, because the settings do not take these types")
            self.body.addLayout(row(Label(title, "small", Tone.MUTED), STRETCH))
            self._labels = {key: self._add_line(*shown[key]) for key in sorted(shown)}
        for key, (node, group) in shown.items():
            count = plural("{n} message", "{n} messages", group.messages)
            own = status.settings.label_of(node.local_node)
            self._labels[key].setText(dotted(own, type_title(group.type), count))

    def _add_line(self, status: NodeStatus, group: PassedOver) -> ElidedLabel:
        page, node, label = self._page, self._page.node.of_node(status.local_node), ElidedLabel()
        show = partial(page.shell.go, "messages", peers.filter_of(node, group))
        choose = partial(peers.ready_to_apply, node, group.type)
        apply = button(
            tr("Apply them"),
            lambda: page.act(choose, partial(actions.retry, page)),
            role="link",
            tip=tr("Once the settings take the type"),
        )
        line = row(label, button(tr("Show"), show, role="link"), apply, spacing=16)
        line.setStretch(0, 1)
        self.body.addLayout(line)
        return label
