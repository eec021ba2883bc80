"""The `system` commands for a web service."""

import click
import msgspec

from operator_app.cli.session import current_node
from operator_app.connectors.rest import operations
from operator_app.core import codec


@click.command("poll")
@click.argument("types", nargs=-1)
@click.option("--from-start", is_flag=True, help="Forget the cursor and the last day polled.")
def poll_command(types: tuple[str, ...], from_start: bool) -> None:
    """Has the engine poll a web service now. For TYPES, or for all its resources."""
    asked = operations.poll_now(current_node(), types, from_start)
    click.echo(f"The engine will poll: {', '.join(asked) or 'nothing'}", err=True)


@click.command("sample")
@click.argument("type")
@click.option("--webhook", is_flag=True, help="The last webhook, also if TYPE is polled.")
def sample_command(type: str, webhook: bool) -> None:
    """Prints a web service's real reply for TYPE.

    That is the first page of its poll, or its last webhook.
    """
    sample = operations.sample(current_node(), type, webhook)
    click.echo(msgspec.json.format(codec.encode_text(sample)))
