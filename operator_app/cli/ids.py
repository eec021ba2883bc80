"""`ids`: the ID map."""

import io
import sys
from pathlib import Path

import click

from operator_app.cli import bulk
from operator_app.cli.output import Exit, plain
from operator_app.cli.parameters import NEW_FILE, NUMBER, encoding_option, limit_option
from operator_app.cli.session import chosen_node, current_home, current_node, print_node_table
from operator_app.core.filters import Filter
from operator_app.core.listed import Link
from operator_app.operations import errors, ids, twins

_replace_option = click.option("--replace", is_flag=True, help="Correct links that are there.")


@click.group("ids")
def ids_command() -> None:
    """Says which object of another node is which object here."""


@ids_command.command("list")
@click.option("--search", default="", help="An id at any node, or text in a link or its object.")
@limit_option
def list_command(search: str, limit: int) -> None:
    """Lists links."""
    found = ids.listing(current_home(), limit, search, chosen_node())
    print_node_table((*Link._fields, "name"), ((at, (*link, name)) for link, name, at in found))


@ids_command.command("link")
@click.argument("node")
@click.argument("remote_type")
@click.argument("remote_id")
@click.argument("local_type")
@click.argument("local_id")
@_replace_option
def link_command(replace: bool, **columns: str) -> None:
    """Links another node's object to a local one. Wakes the messages that waited for it."""
    click.echo(f"Messages woken: {ids.link(current_node(), Link(**columns), replace)}", err=True)


@ids_command.command("unlink")
@click.argument("node")
@click.argument("remote_type")
@click.argument("remote_id")
@click.option("--apply-again", is_flag=True, help="Undo a wrong merge: see above.")
def unlink_command(node: str, remote_type: str, remote_id: str, apply_again: bool) -> None:
    """Removes a link. The local object stays.

    With --apply-again, the unlinked object's last message is identified anew. If the local object
    stays linked to another of that node's, it gets that one's values back.
    """
    count = ids.unlink(current_node(), (node, remote_type, remote_id), apply_again)
    if apply_again:
        click.echo(f"Messages queued again: {count}", err=True)


@ids_command.command("twins")
@click.argument("messages", nargs=-1, type=NUMBER, metavar="[MESSAGE]...")
@click.option("--group", help="All messages of this group of `errors list`.")
@click.option("--apart/--together", default=None, help="Two objects here, or both linked to one.")
def twins_command(messages: tuple[int, ...], group: str | None, apart: bool | None) -> None:
    """Answers failed messages. Their sender has two objects with one natural key."""
    if bool(messages) == bool(group) or apart is None:
        raise click.UsageError("Give messages or --group, and --apart or --together.")
    node = current_home()
    filter = errors.group(node, group, chosen_node()).filter if group else Filter(ids=messages)
    with bulk.progress() as tell:
        changed = twins.answer(node, filter, apart, tell)
    bulk.report("Objects kept apart" if apart else "Objects linked", changed)


@ids_command.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@_replace_option
@encoding_option
def import_command(file: Path, replace: bool, encoding: str | None) -> None:
    """Adds the links in FILE, all or none.

    FILE is CSV with the columns node, remote_type, remote_id, local_type and local_id.
    """
    result = ids.import_file(current_node(), file, replace, encoding)
    for line, problem in result.conflicts:
        click.echo(f"{file}, line {line}: {plain(problem.title())}", err=True)
    if result.conflicts:
        way_out = " With --replace the file wins." * result.only_differs_from_map
        click.echo(f"Error: nothing was imported.{way_out}", err=True)
        raise SystemExit(Exit.WRONG_CALL)
    click.echo(
        f"Links added: {result.added}, corrected: {result.corrected}, "
        f"already there: {result.unchanged}. Messages woken: {result.woken}",
        err=True,
    )


@ids_command.command("export")
@click.argument("file", type=NEW_FILE, required=False)
@click.option("--semicolons", is_flag=True, help="Separate cells as Russian Excel expects.")
def export_command(file: Path | None, semicolons: bool) -> None:
    """Prints the ID map as CSV, or saves it to FILE."""
    separator = ";" if semicolons else ","
    if file:
        click.echo(f"Links saved: {ids.export_file(current_node(), file, separator)}", err=True)
        return
    if isinstance(sys.stdout, io.TextIOWrapper):  # CSV ends its lines itself
        sys.stdout.reconfigure(newline="")
    ids.export(current_node(), sys.stdout, separator)
