"""The `system` commands for a SQL database."""

import click

from operator_app.cli.session import current_node
from operator_app.connectors.sql.operations import setup_script


@click.command("sql")
def sql_command() -> None:
    """Prints the SQL for a database's change table and triggers."""
    click.echo(setup_script(current_node().settings))
