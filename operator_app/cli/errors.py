"""`errors`: failed messages, grouped by what went wrong."""

import click

from operator_app.cli import bulk
from operator_app.cli.output import moment, print_json_lines, print_lines
from operator_app.cli.parameters import json_lines_option, yes_option
from operator_app.cli.session import chosen_node, current_home
from operator_app.operations import errors


@click.group("errors")
def errors_command() -> None:
    """Shows failures by cause, and acts on a whole group."""


@errors_command.command("list")
@json_lines_option
def list_command(as_json: bool) -> None:
    """Lists the groups, the largest first."""
    node = current_home()
    groups = errors.groups(node, chosen_node())
    settings = node.settings
    for queue, count in errors.failed_elsewhere(node).items():
        click.echo(f"{queue.title} that failed: {count}. See “{queue.name} list”.", err=True)
    if as_json:
        print_json_lines(
            {
                "group": group.id,
                "count": group.count,
                "code": group.problem.code,
                "title": group.problem.title(),
                "advice": group.problem.advice(),
                "queues": group.queues,
                "nodes": {settings.name_of(at): count for at, count in group.nodes.items()},
                "first": group.first,
                "last": group.last,
                "example": group.example_id,
                "note": group.note,
            }
            for group in groups
        )
        return
    if not groups:
        click.echo("No message has failed.", err=True)
    for group in groups:
        where = ", ".join(f"{count} in {queue}" for queue, count in group.queues.items())
        if labels := [*filter(None, map(settings.label_of, group.nodes))]:
            where += f" at {', '.join(labels)}"
        more = [
            f"{where}; {moment(group.first)} to {moment(group.last)}; "
            f"the last is message {group.example_id}",
            group.problem.advice(),
            group.note and f"Note: {group.note}",
        ]
        lines = [f"{'':10}{line}" for line in more if line]
        print_lines([f"{group.id}  {group.problem.title()}", *lines, ""])


@errors_command.command("retry")
@click.argument("group")
def retry_command(group: str) -> None:
    """Retries the messages of GROUP."""
    node = current_home()
    bulk.retry(node, errors.group(node, group, chosen_node()).filter)


@errors_command.command("discard")
@click.argument("group")
@yes_option
def discard_command(group: str, yes: bool) -> None:
    """Discards the messages of GROUP."""
    node = current_home()
    bulk.discard(node, errors.group(node, group, chosen_node()).filter, yes)


@errors_command.command("note")
@click.argument("group")
@click.argument("text", default="")
def note_command(group: str, text: str) -> None:
    """Marks GROUP as a known problem. With no TEXT, takes the note off."""
    node = current_home()
    errors.set_note(node, errors.group(node, group).signature, text)
