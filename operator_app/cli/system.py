"""`system`: the local system. Connectors add their own commands to this group."""

import click

from operator_app.cli.groups import LazyGroup
from operator_app.cli.output import describe
from operator_app.cli.session import current_node
from operator_app.core.identity import Answer
from operator_app.operations.settings import check_system


@click.group("system", cls=LazyGroup)
def system_command() -> None:
    """Checks, prepares and loads the local system."""


@system_command.command("check")
def check_command() -> None:
    """Tries the local system's settings. Changes nothing."""
    node = current_node()
    check_system(node, node.settings)
    click.echo("The local system works.", err=True)


@system_command.command("go-ahead")
@click.option("--same", "answer", flag_value="same", help="Put back what it has lost.")
@click.option("--as-is", "answer", flag_value="as-is", help="Take it as it is, and send that.")
@click.option("--other", "answer", flag_value="other", help="It is another system.")
def go_ahead_command(answer: str | None) -> None:
    """Goes on with a system that was restored or has a new address."""
    from operator_app.operations import recovery

    done = recovery.go_ahead(current_node(), Answer(answer) if answer else None)
    click.echo(describe(done), err=True)
