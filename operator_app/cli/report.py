"""`report`: a period's figures in a file that a manager can open."""

import time
from pathlib import Path

import click

from operator_app.cli import bulk
from operator_app.cli.parameters import NEW_FILE, time_option
from operator_app.cli.session import current_home
from operator_app.core.languages import LANGUAGES
from operator_app.operations import report

WEEK = 7 * 86400


@click.command("report")
@click.argument("file", type=NEW_FILE)
@time_option("--since")
@time_option("--until")
@click.option("--language", type=click.Choice(LANGUAGES), help="By default that of the notices.")
def report_command(
    file: Path, since: float | None, until: float | None, language: str | None
) -> None:
    """Saves a period's report as an XLSX file.

    It shows what was sent, applied and failed, and what differs. By default the period is the
    last seven days.
    """
    home = current_home()
    until = time.time() if until is None else until
    translate = report.translator(language or home.settings.alerts.language)
    with bulk.progress() as tell:
        report.save(home, file, until - WEEK if since is None else since, until, translate, tell)
