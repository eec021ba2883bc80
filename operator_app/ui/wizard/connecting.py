"""The step that asks for each system's address and login, and tests them."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit

from operator_app.core.causes.http import WRONG_CREDENTIALS
from operator_app.core.problems import Problem
from operator_app.core.registry import BY_KIND
from operator_app.core.settings.root import Settings
from operator_app.core.setup import SECRET, Answers, StorageSetup
from operator_app.operations.setup import wizard as operations
from operator_app.operations.setup.drafts import SideDraft
from operator_app.operations.setup.sides import setup_class
from operator_app.operations.setup.wizard import Wizard
from operator_app.ui.mapping.choosers import Chooser, tick_box
from operator_app.ui.settings.secret import save_secret
from operator_app.ui.shell import Shell
from operator_app.ui.text import later, tr, translate
from operator_app.ui.theme import Tone
from operator_app.ui.widgets import STRETCH, Banner, Card, Label, column, row, scrolled
from operator_app.ui.wizard.step import Step

_NEW = "/"  # no node has this name


class SideCard(Card):
    """One system's form, or the choice of one that the home has already."""

    def __init__(self, settings: Settings, drafted: SideDraft) -> None:
        self.heading = translate(BY_KIND[drafted.kind].title)
        super().__init__(self.heading)
        setup = setup_class(drafted.kind)
        assert setup
        self._drafted, self._questions = drafted, setup.questions
        self._new_name = operations.new_node_name(settings, drafted.kind)
        self._form = QFormLayout()
        self._form.setVerticalSpacing(10)
        self.banner = Banner()
        self.editors: dict[str, QLineEdit | QCheckBox] = {}
        if known := operations.nodes_of_kind(settings, drafted.kind):
            choices = {it: settings.name_of(it) or self.heading for it in known}
            # Two bases of one home would exchange with each other too, which no trial has shown.
            if issubclass(setup, StorageSetup) or not setup.can_be_written:
                choices[_NEW] = tr("Another one…")
            current = _NEW if drafted.is_new else drafted.node
            self._form.addRow(tr("System"), Chooser(self.heading, choices, current, self._choose))
        for question in self._questions:
            title, answer = translate(question.title), drafted.answers.get(question.key, "")
            editor: QLineEdit | QCheckBox
            if question.is_switch:
                editor = tick_box(title, bool(answer))
            else:
                editor = QLineEdit(answer, placeholderText=translate(question.example))
                if question.key == SECRET:
                    editor.setEchoMode(QLineEdit.EchoMode.Password)
                editor.textChanged.connect(self._show_questions)
            editor.setAccessibleName(f"{self.heading}: {title}")
            label = Label("" if question.is_switch else title)
            label.setMinimumHeight(editor.sizeHint().height())
            self._form.addRow(label, editor)
            self.editors[question.key] = editor
        self.body.addLayout(self._form)
        self.body.addWidget(Label(translate(setup.advice), "small", Tone.MUTED, wrap=True))
        self.body.addWidget(self.banner)
        self.body.addStretch()
        self._show_questions()

    def answers(self) -> Answers:
        return {
            key: "yes" * editor.isChecked()
            if isinstance(editor, QCheckBox)
            else editor.text()
            if key == SECRET
            else editor.text().strip()
            for key, editor in self.editors.items()
        }

    def _choose(self, node: str) -> None:
        self._drafted.is_new = node == _NEW
        self._drafted.node = self._new_name if node == _NEW else node
        self._show_questions()

    def _show_questions(self) -> None:
        answers = self.answers()
        for question in self._questions:
            is_shown = self._drafted.is_new and question.is_shown(answers)
            self._form.setRowVisible(self.editors[question.key], is_shown)


class ConnectStep(Step):
    title = later("Connection")
    about = later(
        "Nothing is written to any system until you have seen the trial. You can leave at any "
        "step, and go on later."
    )
    needs_systems = False

    def __init__(self, shell: Shell, wizard: Wizard) -> None:
        super().__init__(shell, wizard)
        offered = Settings() if self.draft.more else shell.settings  # a channel has the node's name
        self._cards = [SideCard(offered, side) for side in self.draft.sides]
        self._outcomes: list[bool] = []
        cards = row(spacing=12)
        for card in self._cards:
            cards.addWidget(card, 1)
        if len(self._cards) == 1:
            cards.addStretch(1)
        self.body.addWidget(scrolled(column(cards, STRETCH)))

    def begin(self) -> None:
        editors = (it for card in self._cards for it in card.editors.values() if not it.isHidden())
        next(editors, self).setFocus()

    def commit(self) -> None:
        self._outcomes = []
        self.busy.emit(True)
        for place, card in enumerate(self._cards):
            card.banner.say(tr("Connecting…"), "", "progress-clock", Tone.MUTED)
            work, tell = (
                partial(self.wizard.connect, place, card.answers()),
                partial(self._end, card),
            )
            self.shell.tasks.run(self, work, tell, tell)

    def _end(self, card: SideCard, problem: Problem | None) -> None:
        card.banner.say(tr("The connection works"), "", "check-circle", Tone.GOOD)
        if problem and problem.code == WRONG_CREDENTIALS.code:  # its advice leads to the settings
            card.banner.say(tr("Wrong user or password"), "", "key-alert", Tone.BAD)
        elif problem:
            card.banner.tell(problem)
        self._outcomes.append(not problem)
        if len(self._outcomes) == len(self._cards):
            self.edited.emit()
            self._save_secrets(0, all(self._outcomes))

    def _save_secrets(self, place: int, may_go_on: bool) -> None:
        if not may_go_on:
            self.busy.emit(False)
        elif place == len(self._cards):
            self.finished.emit()
        elif secret := self.draft.sides[place].is_new and self._cards[place].answers().get(SECRET):
            node, then = self.wizard.sides[place].node, partial(self._save_secrets, place + 1)
            save_secret(self.shell, self, node, "system", secret, then)
        else:
            self._save_secrets(place + 1, True)
