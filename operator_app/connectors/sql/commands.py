"""The `system` commands for a SQL database."""

import click

from operator_app.cli.session import current_node
from operator_app.connectors.sql import operations


@click.command("sql")
def sql_command() -> None:
    """Prints the SQL for the exchange's tables and triggers."""
    click.echo(operations.setup_script(current_node()))


@click.command("install")
def install_command() -> None:
    """Runs what `system sql` prints, as the node's database user."""
    operations.install(current_node())
    click.echo("The tables and triggers are installed.", err=True)
