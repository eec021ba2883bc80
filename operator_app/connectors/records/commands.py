"""`records`: the record store."""

from pathlib import Path

import click

from operator_app.cli.output import print_json_lines
from operator_app.cli.parameters import encoding_option
from operator_app.cli.session import current_node
from operator_app.connectors.records import operations as records


@click.group("records")
def records_command() -> None:
    """Writes and reads the objects of the record store."""


@records_command.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@encoding_option
def import_command(file: Path, encoding: str | None) -> None:
    """Writes the objects in FILE, as changes. FILE is JSON Lines or a JSON array."""
    count = records.import_file(current_node(), file, encoding)
    click.echo(f"Records imported: {count}", err=True)


@records_command.command("export")
def export_command() -> None:
    """Prints every object as JSON Lines."""
    print_json_lines(records.everything(current_node()))
