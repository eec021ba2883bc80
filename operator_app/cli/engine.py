"""`run` and `stop`: the engine."""

import os
import sys
from typing import NoReturn

import click

from operator_app.cli.output import Exit
from operator_app.cli.session import current_home
from operator_app.cli.status import summary
from operator_app.operations import engine, status


@click.command("run")
@click.option("--until-idle", is_flag=True, help="End when nothing more can be done for now.")
@click.option("--with-parent", is_flag=True, hidden=True)
def run_command(until_idle: bool, with_parent: bool) -> None:
    """Runs the exchange. Ctrl+C lets running work finish; a second one does not wait."""
    node = current_home()

    def conclude() -> Exit:
        if not until_idle:
            return Exit.FINE
        found = status.read(node)
        click.echo(summary(found), err=True)
        return Exit.FINE if found.is_fine else Exit.TROUBLE

    def exit_now() -> NoReturn:
        code = conclude()
        sys.stdout.flush()
        os._exit(code)

    engine.run(node, until_idle, with_parent, exit_now)
    raise SystemExit(conclude())


@click.command("stop")
@click.option("--force", is_flag=True, help="Do not wait for running work; it runs again later.")
def stop_command(force: bool) -> None:
    """Stops the engine of this home, and waits for that."""
    if not engine.stop(current_home(), force):
        click.echo("The engine is still finishing its work. --force ends it now.", err=True)
        raise SystemExit(Exit.TROUBLE)
