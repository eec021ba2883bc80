"""Under the settings of a 1C base: its plans, nodes and types, offered as lists."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QComboBox, QFormLayout, QWidget

from operator_app.connectors.onec import operations
from operator_app.connectors.onec.operations import Choice, Offer
from operator_app.connectors.onec.ui.type_list import TypeList
from operator_app.core.problems import Problem
from operator_app.ui.dialogs import Dialog
from operator_app.ui.text import plural, title_of, tr
from operator_app.ui.theme import Tone
from operator_app.ui.widgets import STRETCH, Card, Label, button, row

if TYPE_CHECKING:
    from operator_app.ui.shell import Shell


def make(shell: "Shell", _name: str) -> QWidget:
    card = Card(tr("What 1C offers"))
    about = tr("Choose the exchange plan, its node and the types to send from 1C's own lists.")
    card.body.addWidget(Label(about, tone=Tone.MUTED, wrap=True))

    def choose() -> None:
        shell.tasks.run_long(
            card,
            tr("Asking 1C what it publishes"),
            lambda _: operations.offer(shell.chosen),
            lambda offer: ChoiceDialog(shell, offer).open(),
            may_cancel=False,
        )

    choosing = button(tr("Choose from 1C…"), choose, "format-list-checks")
    loading = button(tr("Full load…"), lambda: shell.go("onec"), "database-export-outline")
    card.body.addLayout(row(choosing, loading, STRETCH))
    return card


class ChoiceDialog(Dialog):
    def __init__(self, shell: "Shell", offer: Offer) -> None:
        super().__init__(shell, tr("What to read from 1C"), width=560)
        self._shell, self._offer = shell, offer
        self._plan, self._node = QComboBox(), QComboBox()
        self._remark = Label(tone=Tone.WARNING, wrap=True)
        self._types = TypeList(offer.types, offer.chosen.types)
        self._count = Label(tone=Tone.MUTED, wrap=True)
        form = QFormLayout()
        for title, box in ((tr("Exchange plan"), self._plan), (tr("Node"), self._node)):
            box.setAccessibleName(title)
            form.addRow(Label(title), box)
        self.body.addLayout(form)
        for part in (self._remark, Label(tr("Types to send"), "strong"), self._types, self._count):
            self.body.addWidget(part, part is self._types)
        self.add_cancel()
        self._save_button = self.add_button(tr("Save"), self._save, "primary")

        self._plan.addItem(tr("None: only write into 1C"), "")
        for plan in offer.plans:
            self._plan.addItem(plan, plan)
        self._plan.setCurrentIndex(max(0, self._plan.findData(offer.chosen.plan)))
        self._plan.currentIndexChanged.connect(self._show_nodes)
        self._node.currentIndexChanged.connect(self._allow_saving)
        self._types.changed.connect(self._show_count)
        self._show_nodes()
        self._show_count()

    def _show_nodes(self) -> None:
        plan = self._plan.currentData()
        found, remark = self._offer.plans.get(plan, []), ""
        nodes = [] if isinstance(found, Problem) else found
        if isinstance(found, Problem):
            remark = title_of(found)
        elif plan and not nodes:
            remark = tr("This plan has no node yet. Create one in 1C for this exchange.")
        self._node.clear()
        for node in nodes:
            self._node.addItem(f"{node.name} ({node.code})" if node.code else node.name, node.id)
        # None is preselected: reading another exchange's node would take its changes away.
        chosen = (at for at, node in enumerate(nodes) if node.is_called(self._offer.chosen.node))
        self._node.setCurrentIndex(next(chosen, -1))
        self._node.setEnabled(bool(nodes))
        self._remark.setText(remark)
        self._remark.setVisible(bool(remark))
        self._allow_saving()

    def _allow_saving(self) -> None:
        self._save_button.setEnabled(not self._plan.currentData() or self._node.currentIndex() >= 0)

    def _show_count(self) -> None:
        count = len(self._types.ticked())
        self._count.setText(
            plural("{n} type is sent", "{n} types are sent", count)
            if count
            else tr("With none ticked, every published type is sent.")
        )

    def _save(self) -> None:
        shell = self._shell
        choice = Choice(
            self._plan.currentData(), self._node.currentData() or "", self._types.ticked()
        )
        shell.tasks.run(
            shell, lambda: operations.choose(shell.chosen, choice), lambda _: shell.refresh()
        )
        self.accept()
