"""Asks for a period and a file, and saves the report."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QDate
from PySide6.QtWidgets import QDateEdit, QFormLayout

from operator_app.operations import report
from operator_app.ui.dialogs import Dialog, ask_new_file
from operator_app.ui.text import tr, translate

if TYPE_CHECKING:
    from operator_app.ui.shell import Shell


class ReportDialog(Dialog):
    def __init__(self, shell: "Shell") -> None:
        text = tr("An Excel file with what was sent, applied and failed, and what differs.")
        super().__init__(shell, tr("Report for a period"), text)
        self._shell = shell
        today = QDate.currentDate()
        self.first, self.last = QDateEdit(today.addDays(-6)), QDateEdit(today)
        form = QFormLayout(horizontalSpacing=14)
        for title, day in ((tr("First day"), self.first), (tr("Last day"), self.last)):
            day.setCalendarPopup(True)
            day.setDisplayFormat("d MMMM yyyy")
            day.setDateRange(QDate(2000, 1, 1), today)
            form.addRow(title, day)
        self.last.setMinimumDate(self.first.date())
        self.first.dateChanged.connect(self.last.setMinimumDate)
        self.body.addLayout(form)
        self.add_cancel()
        self.add_button(tr("Save…"), self._ask_for_file, "primary")

    def _ask_for_file(self) -> None:
        first, last = self.first.date(), self.last.date()
        since, until = (day.startOfDay().toSecsSinceEpoch() for day in (first, last.addDays(1)))
        name = tr("Exchange report {day}.xlsx", day=last.toString("yyyy-MM-dd"))
        self.accept()
        ask_new_file(
            self._shell, tr("Save the report"), name, partial(_save, self._shell, since, until)
        )


def _save(shell: "Shell", since: float, until: float, path: Path) -> None:
    def done(is_saved: bool) -> None:
        if is_saved:
            shell.toast(tr("The report was saved as {file}", file=path))

    work = partial(report.save, shell.node, path, since, until, translate)
    shell.tasks.run_long(shell, tr("Counting"), work, done)


def ask_for_report(shell: "Shell") -> None:
    ReportDialog(shell).open()
