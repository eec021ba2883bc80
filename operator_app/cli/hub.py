"""`hub`: the bundled hub and its clients."""

import _thread
import signal
import time
from contextlib import suppress
from typing import Any

import click

from operator_app.cli.output import print_json_lines
from operator_app.cli.parameters import EXISTING_FILE, json_lines_option, yes_option
from operator_app.cli.session import chosen_home
from operator_app.connectors.hub.settings import HubService
from operator_app.operations import hub

PORT = 8765
_DEFAULTS = HubService()


@click.group("hub", context_settings={"show_default": True})
def hub_command() -> None:
    """Runs the bundled hub, and manages its clients."""


@hub_command.command("serve")
@click.option("--host", default=_DEFAULTS.host, help="Where to listen; 0.0.0.0 is everywhere.")
@click.option("--port", default=PORT, type=click.IntRange(0, 65535), help="0 takes a free one.")
@click.option(
    "--certificate", "--cert", type=EXISTING_FILE, help="A PEM certificate: turns on HTTPS."
)
@click.option("--key", type=EXISTING_FILE, help="Its private key, unless that is in the same file.")
@click.option(
    "--keep-days",
    default=_DEFAULTS.keep_days,
    type=click.FloatRange(min=0),
    help="How long a broadcast is kept for clients that are added later.",
)
@click.option(
    "--token-seconds",
    default=_DEFAULTS.token_seconds,
    type=click.IntRange(min=1),
    help="How long an access token lasts.",
)
@click.option("--with-parent", is_flag=True, hidden=True)
def serve_command(with_parent: bool, **service: Any) -> None:
    """Runs the hub until Ctrl+C. Prints its address."""
    if service["key"] and not service["certificate"]:
        raise click.UsageError("--key needs --certificate.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if with_parent:
        hub.when_parent_ends(lambda: _thread.interrupt_main(signal.SIGTERM))
    with suppress(KeyboardInterrupt), hub.serving(chosen_home(), **service) as url:
        click.echo(url)
        click.echo("The hub is running. Press Ctrl+C to stop it.", err=True)
        if not service["certificate"] and service["host"] not in (_DEFAULTS.host, "localhost"):
            click.echo(
                "There is no --certificate, so nodes on other computers will not send their "
                "secrets here unless their settings allow plain HTTP.",
                err=True,
            )
        while True:
            time.sleep(0.2)  # on Windows, Ctrl+C ends a sleep but no other wait


@hub_command.command("add-client")
@click.argument("name")
@click.option("--new-secret", is_flag=True, help="Replace the secret of an existing client.")
def add_client_command(name: str, new_secret: bool) -> None:
    """Lets the node NAME use the hub. Prints its secret, once."""
    issue = hub.replace_secret if new_secret else hub.add_client
    click.echo(issue(chosen_home(), name))


@hub_command.command("list-clients")
@json_lines_option
def list_clients_command(as_json: bool) -> None:
    """Lists the clients, and how many messages wait for each."""
    clients = hub.clients(chosen_home())
    if as_json:
        print_json_lines(clients)
        return
    for client in clients:
        name = client.name if client.added else f"{client.name!r} (not added)"
        click.echo(f"{name}: {client.waiting} waiting")


@hub_command.command("remove-client")
@click.argument("name")
@yes_option
def remove_client_command(name: str, yes: bool) -> None:
    """Shuts the client NAME out, and drops what waits for it."""
    home = chosen_home()
    waiting = sum(client.waiting for client in hub.clients(home) if client.name == name)
    if waiting and not yes:
        click.confirm(f"Drop the {waiting} messages that wait for it?", abort=True, err=True)
    hub.remove_client(home, name)
