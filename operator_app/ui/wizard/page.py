"""The wizard's frame: the steps of a goal, one after another, with Back and the main button."""

from copy import deepcopy
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QComboBox, QProgressBar, QPushButton

from operator_app.core.connector import Goal, load_all
from operator_app.core.problems import Problem
from operator_app.core.registry import GOALS
from operator_app.operations.setup import wizard as operations
from operator_app.operations.setup.drafts import Draft, keep, saved_draft
from operator_app.operations.setup.wizard import Wizard
from operator_app.ui.dialogs import confirm
from operator_app.ui.page import Page
from operator_app.ui.text import tr, translate
from operator_app.ui.theme import Tone
from operator_app.ui.widgets import STRETCH, Banner, Label, boxed, button, clear, column, row
from operator_app.ui.wizard.connecting import ConnectStep
from operator_app.ui.wizard.goals import goal_tiles
from operator_app.ui.wizard.loading import LoadStep
from operator_app.ui.wizard.objects import FieldsStep, ObjectsStep
from operator_app.ui.wizard.step import Step
from operator_app.ui.wizard.trial import TrialStep

if TYPE_CHECKING:
    from operator_app.ui.shell import Shell


def steps_of(wizard: Wizard) -> list[type[Step]]:
    goal = GOALS[wizard.draft.goal]
    first, last = load_all(goal.first_steps), load_all(goal.last_steps)
    if not goal.systems:
        return first
    fields = [FieldsStep] if len(goal.systems) == 2 else []
    steps = [*first, ConnectStep, ObjectsStep, *fields, TrialStep, *last, LoadStep]
    return [step for step in steps if step.is_needed(wizard)]


class WizardPage(Page):
    def __init__(self, shell: "Shell") -> None:
        super().__init__(shell)
        self._wizard: Wizard | None = None
        self._asked = ""  # the goal that the operator has come with
        self._steps: list[type[Step]] = []
        self._step: Step | None = None
        self._trail, self._place, self._banner = row(spacing=6), column(), Banner()
        self._working = QProgressBar(textVisible=False, maximum=0)
        self._working.setFixedWidth(120)
        self._back = button(tr("Previous"), partial(self._move, -1))
        self._next = button("", self._commit, role="primary")
        self._next.setMinimumWidth(120)
        self._anew = button(tr("Start over"), self._ask_to_start_over, role="link")
        self._footer = boxed(row(self._anew, STRETCH, self._working, self._back, self._next))
        self.head.addLayout(self._trail)
        self.body.addLayout(self._place, 1)
        self.body.addWidget(self._banner)
        self.body.addWidget(self._footer)
        self._footer.hide()

    def enter(self) -> None:
        self._asked = ""
        self.shell.tasks.run(self, partial(saved_draft, self.node), self._resume)

    def open(self, argument: Any) -> None:
        """Takes the key of a goal."""
        self._asked = argument

    def refresh(self) -> None:
        if self._step:
            self._step.refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        focus = QApplication.focusWidget()
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif isinstance(focus, QPushButton):
            focus.click()
        elif self._step and self._step.takes_enter and not isinstance(focus, QComboBox):
            self._next.click()

    def _resume(self, draft: Draft | None) -> None:
        draft = self._wizard.draft if self._wizard else draft
        if self._asked and not (draft and draft.goal == self._asked):
            self._begin(GOALS[self._asked])
        elif not self._wizard:
            self._take(draft if draft and draft.goal in GOALS else None)

    def _begin(self, goal: Goal) -> None:
        self._take(operations.new_draft(self.shell.settings, goal))

    def _take(self, draft: Draft | None) -> None:
        self._wizard = Wizard(self.node, draft) if draft else None
        self._show_step()

    def _show_step(self) -> None:
        clear(self._place)
        clear(self._trail)
        self._step, wizard = None, self._wizard
        self._set_busy(False)
        self._banner.hide()
        self._footer.setVisible(bool(wizard))
        if not wizard:
            self.title.setText(tr("What do you want to join?"))
            self._place.addLayout(column(goal_tiles(self._begin), STRETCH))
            return
        draft, self._steps = wizard.draft, steps_of(wizard)
        if draft.stage != "draft" and self._steps[draft.step] is TrialStep:  # closed as it started
            draft.step += 1
        kind = self._steps[draft.step]
        self.title.setText(translate(GOALS[draft.goal].title))
        for place, each in enumerate(self._steps):
            tone = Tone.GOOD if place < draft.step else Tone.MUTED
            tone = Tone.ACCENT if place == draft.step else tone
            pill = Label(f"{place + 1}. {translate(each.title)}", "pill", tone)
            pill.setMinimumHeight(24)
            self._trail.addWidget(pill)
        self._back.setVisible(draft.stage == "draft" and draft.step > 0)
        self._next.setText(translate(kind.verb))
        self._next.setAccessibleName(self._next.text())
        if kind.needs_systems and len(wizard.sides) < len(draft.sides):
            self._reconnect(wizard)
            return
        step = self._step = kind(self.shell, wizard)
        step.finished.connect(partial(self._move, 1))
        step.busy.connect(self._set_busy)
        step.troubled.connect(self._tell)
        step.edited.connect(self._keep)
        self._place.addWidget(step)
        step.setFocus()
        step.begin()

    def _reconnect(self, wizard: Wizard) -> None:
        def ask_again(problem: Problem) -> None:
            wizard.draft.step = self._steps.index(ConnectStep)
            self._show_step()
            self._tell(problem)

        waiting = Label(tr("Connecting…"), tone=Tone.MUTED)
        self._place.addLayout(column(waiting, STRETCH))
        self._set_busy(True)
        self.shell.tasks.run(waiting, wizard.resume, lambda _: self._show_step(), ask_again)

    def _commit(self) -> None:
        self._banner.hide()
        if self._step:
            self._step.commit()

    def _move(self, by: int) -> None:
        assert self._wizard
        draft = self._wizard.draft
        if draft.step + by < len(self._steps):
            draft.step += by
            self._keep()
            self._show_step()
            return
        self._start_over()
        self.shell.go("overview")

    def _ask_to_start_over(self) -> None:
        text = tr("The answers so far are forgotten. An exchange that has been started goes on.")
        confirm(self, tr("Start over?"), text, tr("Start over"), self._start_over, danger=False)

    def _start_over(self) -> None:
        self._take(None)
        self._keep()

    def _keep(self) -> None:
        draft = deepcopy(self._wizard.draft) if self._wizard else None
        work = partial(keep, self.node, draft)
        self.shell.tasks.latest(self, "draft", work, lambda _: None)

    def _set_busy(self, is_busy: bool) -> None:
        self._working.setVisible(is_busy)
        self._next.setEnabled(not is_busy)
        can_leave = not (is_busy and self._step and self._step.is_writing)
        self._back.setEnabled(can_leave)
        self._anew.setEnabled(can_leave)

    def _tell(self, problem: Problem) -> None:
        self._set_busy(False)
        self._banner.tell(problem)
