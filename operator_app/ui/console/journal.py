"""The journal of events and of operators' actions."""

from typing import TYPE_CHECKING

from operator_app.core.causes.console import WORK_ABORTED
from operator_app.core.listed import Event
from operator_app.core.states import Actor
from operator_app.operations import workers
from operator_app.ui.console.parts import Choice, Depth, typed_search
from operator_app.ui.console.wording import time_width
from operator_app.ui.console.workers import worker_name
from operator_app.ui.dialogs import show_problem
from operator_app.ui.formats import KIND_LOOKS, Look, moment, number
from operator_app.ui.page import Page
from operator_app.ui.tables import Column, Table
from operator_app.ui.text import title_of, tr, translate
from operator_app.ui.theme import Tone
from operator_app.ui.verdict import part_name
from operator_app.ui.widgets import EmptyState, row

if TYPE_CHECKING:
    from operator_app.ui.shell import Shell


class JournalPage(Page):
    refresh_every = 2.0

    def __init__(self, shell: "Shell") -> None:
        super().__init__(shell)
        advice = tr("Starts, stops, outages and all that an operator does are written down here.")
        empty = EmptyState("text-box-outline", tr("No such events"), advice)
        self.table: Table[Event] = Table(_columns(), lambda event: event.id, empty)
        self.table.opened.connect(lambda event: show_problem(self, event.problem))
        self._depth = Depth(self.table, self.refresh)
        self._search = typed_search(tr("Find in the journal"), self._depth.start_over)
        self._actor = Choice(tr("By whom"), tr("Everything"), self._depth.start_over, 18)
        self._actor.offer(
            [(Actor.OPERATOR.value, tr("Operators' actions")), (Actor.ENGINE.value, tr("Events"))]
        )
        self.body.addLayout(row(self._search, self._actor))
        self.body.addWidget(self.table, 1)

    def open(self, argument: str) -> None:
        self._search.setText(argument)
        self._actor.choose("")

    def refresh(self) -> None:
        limit, words = self._depth.rows, self._search.text()
        actor = Actor(self._actor.value) if self._actor.value else None
        self.read(
            lambda: workers.journal(self.node, limit, words, actor, translate), self.table.put
        )


def _columns() -> list[Column[Event]]:
    def look(event: Event) -> Look:
        by_operator = event.actor is Actor.OPERATOR
        return (
            Look("account-outline", Tone.ACCENT) if by_operator else KIND_LOOKS[event.problem.kind]
        )

    def what(event: Event) -> str:
        problem = event.problem
        if problem.code == WORK_ABORTED.code:
            problem = WORK_ABORTED.problem(thread=worker_name(problem.params["thread"]))
        return title_of(problem)

    def repeats(event: Event) -> str:
        if event.count == 1:
            return ""
        return tr("×{count} since {time}", count=number(event.count), time=moment(event.first))

    return [
        Column(
            tr("Time"), lambda event: moment(event.last), time_width(), tone=lambda _: Tone.MUTED
        ),
        Column(tr("Event"), what, look=look),
        Column(tr("About"), lambda event: part_name(event.about), 16),
        Column(tr("Repeats"), repeats, 23, tone=lambda _: Tone.MUTED),
    ]
