"""`system`: the local system. Connectors add their own commands to this group."""

import click

from operator_app.cli.groups import LazyGroup
from operator_app.cli.session import current_node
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
