"""`status`: the queues and the channels, for a person or for monitoring."""

import click

from operator_app.cli.output import Exit, print_json_lines
from operator_app.cli.session import current_node
from operator_app.core.states import Queue
from operator_app.operations import status


@click.command("status")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def status_command(as_json: bool) -> None:
    """Shows the queues and the channels. Exits with 1 if something failed or is down."""
    found = status.read(current_node())
    if as_json:
        queues = {queue: found.counts[queue] for queue in (Queue.OUTBOX, Queue.INBOX)}
        print_json_lines([{"changes": found.changes, **queues, "running": found.running}])
    else:
        click.echo(summary(found))
    raise SystemExit(Exit.FINE if found.is_fine else Exit.TROUBLE)


def summary(found: status.Status) -> str:
    lines = [
        f"{queue}: {', '.join(f'{n} {state}' for state, n in counts.items() if n) or 'empty'}"
        for queue, counts in found.counts.items()
    ]
    lines += [f"{each.name}: {each.problem.title()}" for each in found.health if each.problem]
    return "\n".join(lines)
