"""A message in a few words."""

from PySide6.QtCore import QLocale

from operator_app.core.problems import Problem
from operator_app.core.states import OPEN, Queue, State
from operator_app.operations.messages import Blocked, Row, is_direct
from operator_app.ui.formats import NOTHING, QUEUE_ICONS, STATE_LOOKS, Look, state_name
from operator_app.ui.text import title_of, tr
from operator_app.ui.theme import Tone


def state_width() -> int:
    """For a column, in characters of this language."""
    return max(len(state_name(state)) for state in State) + 1


def time_width() -> int:
    return (
        max(len(QLocale().monthName(n, QLocale.FormatType.ShortFormat)) for n in range(1, 13)) + 11
    )


def label_of(row: Row) -> str:
    return row.name or row.subject or NOTHING


def state_of(row: Row) -> str:
    if row.state is State.PENDING and row.blocked is Blocked.BY_PAUSE:
        return tr("Paused")
    return state_name(row.state)


def state_look(row: Row) -> Look:
    if row.state is State.PENDING and row.blocked is Blocked.BY_PAUSE:
        return Look("pause-circle-outline", Tone.WARNING)
    return STATE_LOOKS[row.state]


def queue_look(row: Row) -> Look:
    return Look(QUEUE_ICONS[row.queue], Tone.MUTED)


def route_of(row: Row) -> str:
    if row.queue is Queue.CHANGES:
        return tr("Changed here")
    if row.queue is Queue.OUTBOX:
        return tr("To {channel}", channel=row.channel)
    if not row.channel and not is_direct(row):
        return tr("Taken by the operator")
    return tr("From {node}", node=row.sender or row.channel)


def present_problem(row: Row) -> Problem | None:
    """What went wrong before a retry is history."""
    starts_afresh = row.state in (State.PENDING, State.PROCESSING) and not (row.attempts or row.due)
    return None if starts_afresh else row.problem


def remark_on(row: Row) -> str:
    if problem := present_problem(row):
        return title_of(problem)
    if row.state in OPEN - {State.PROCESSING} and row.blocked is Blocked.BY_EARLIER:
        return tr("Waits its turn behind an earlier message")
    return tr("Deletion") if row.deleted else ""
