"""Confirming a copied or restored home, “Send again” and “Apply again since”."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QDateTime
from PySide6.QtWidgets import QCheckBox, QDateTimeEdit, QRadioButton

from operator_app.core.causes.upkeep import HOME_RESTORED
from operator_app.core.problems import Problem
from operator_app.operations import engine, recovery
from operator_app.operations.node import Node
from operator_app.ui.dialogs import Dialog
from operator_app.ui.formats import Look, number
from operator_app.ui.nodes import (
    ask_node,
)
from operator_app.ui.shell import Shell
from operator_app.ui.text import title_of, tr
from operator_app.ui.theme import Tone
from operator_app.ui.widgets import STRETCH, Banner, Label, row

_WARNING = Look("alert", Tone.WARNING)
_WIDTH = 540


def ask_to_confirm(shell: Shell) -> None:
    shell.tasks.run(shell, lambda: recovery.doubt(shell.node), lambda it: _confirm(shell, it))


def _confirm(shell: Shell, doubt: Problem | None) -> None:
    dialog = Dialog(
        shell,
        tr("Let this home exchange?"),
        tr(
            "It will take messages from its channels and write to its local system. If another "
            "copy still runs with the same ones, each of the two will miss messages."
        ),
        _WARNING,
        _WIDTH,
    )
    again = QCheckBox(tr("Send every object again"))
    again.setChecked(doubt is not None and doubt.code == HOME_RESTORED.code)
    dialog.body.addWidget(again)

    def confirm() -> None:
        sends = again.isChecked()

        def done(_: Problem) -> None:
            shell.start_engine()
            if sends:
                _send_again(shell, shell.node.all_nodes, None)
            shell.refresh()

        shell.tasks.run(shell, lambda: recovery.confirm(shell.node), done)

    dialog.add_cancel().setDefault(True)
    dialog.add_button(tr("Confirm and start"), dialog.accept, "danger")
    dialog.accepted.connect(confirm)
    dialog.open()


def ask_to_send_again(shell: Shell) -> None:
    ask_node(shell, tr("Send again"), partial(_ask_what_to_send, shell))


def _ask_what_to_send(shell: Shell, node: Node) -> None:
    dialog = Dialog(
        shell,
        tr("Send again"),
        tr("Objects go as they are now. A node that has one already, or a newer one, keeps it."),
    )
    everything = QRadioButton(tr("Every object"))
    recent, since, gaps = QRadioButton(tr("Those sent since")), _time_field(), Banner()
    everything.setChecked(True)
    since.setEnabled(False)

    def chosen() -> float | None:
        return since.dateTime().toSecsSinceEpoch() if recent.isChecked() else None

    def look() -> None:
        time = chosen()
        since.setEnabled(time is not None)
        shell.tasks.latest(
            dialog,
            "gaps",
            lambda: None if time is None else recovery.gaps_since(shell.node, time),
            gaps.tell,
        )

    recent.toggled.connect(look)
    since.dateTimeChanged.connect(look)
    dialog.body.addWidget(everything)
    dialog.body.addLayout(row(recent, since, STRETCH))
    dialog.body.addWidget(gaps)
    dialog.add_cancel()
    dialog.add_button(tr("Send again"), dialog.accept, "primary")
    dialog.accepted.connect(lambda: _send_again(shell, lambda: [node], chosen()))
    dialog.open()


def _send_again(shell: Shell, nodes: Callable[[], list[Node]], since: float | None) -> None:
    shell.tasks.run_long(
        shell,
        tr("Queueing objects"),
        lambda progress: [recovery.send_again(node, since, progress) for node in nodes()],
        lambda queued: shell.toast("\n".join(map(title_of, queued))),
    )


def ask_to_apply_again(shell: Shell) -> None:
    title = tr("Apply again since")
    ask_node(shell, title, partial(_ask_since, shell), lambda its: not its.system.in_home)


def _ask_since(shell: Shell, node: Node) -> None:
    dialog = Dialog(
        shell,
        tr("Apply again since"),
        tr(
            "Enter the time of the backup that the local system was restored from. Do this "
            "before anyone works in that system again. The exchange pauses meanwhile."
        ),
        _WARNING,
        _WIDTH,
    )
    since, count, gaps = _time_field(), Label(role="strong"), Banner()
    dialog.body.addLayout(row(since, count, STRETCH, spacing=12))
    dialog.body.addWidget(gaps)
    dialog.add_cancel().setDefault(True)
    agree = dialog.add_button(tr("Apply again"), dialog.accept, "danger")

    def show(found: tuple[int, Problem | None]) -> None:
        count.setText(tr("Messages: {count}", count=number(found[0])))
        agree.setEnabled(bool(found[0]))
        gaps.tell(found[1])

    def look() -> None:
        time = since.dateTime().toSecsSinceEpoch()
        agree.setEnabled(False)
        shell.tasks.latest(
            dialog,
            "count",
            lambda: (recovery.count_applied(node, time), recovery.gaps_since(node, time)),
            show,
        )

    since.dateTimeChanged.connect(look)
    dialog.accepted.connect(lambda: _apply_again(shell, node, since.dateTime().toSecsSinceEpoch()))
    dialog.open()
    look()


def _apply_again(shell: Shell, node: Node, since: float) -> None:
    was_running = shell.engine.phase is not engine.Phase.STOPPED

    def work() -> Problem:
        engine.stop(node)
        return recovery.apply_again(node, since)

    def done(queued: Problem) -> None:
        shell.toast(title_of(queued))
        if was_running:
            shell.start_engine()

    shell.pulse.stop()
    shell.tasks.run_long(shell, tr("Queueing messages"), lambda _: work(), done, may_cancel=False)


def _time_field() -> QDateTimeEdit:
    field = QDateTimeEdit(QDateTime.currentDateTime().date().addDays(-1).startOfDay())
    field.setCalendarPopup(True)
    field.setDisplayFormat("d MMM yyyy HH:mm")
    field.setAccessibleName(tr("Since"))
    return field
