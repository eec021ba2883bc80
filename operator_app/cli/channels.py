"""`channels` and `alerts`: the ways out of the node."""

import click

from operator_app.cli.output import Exit, describe, print_json_lines
from operator_app.cli.parameters import json_lines_option
from operator_app.cli.session import chosen_node, current_home, current_node, print_node_table
from operator_app.cli.status import part_as_json
from operator_app.core.clock import local_time
from operator_app.core.problems import Trouble
from operator_app.operations import channels, peers, settings, status


@click.group("channels")
def channels_command() -> None:
    """Lists, checks, runs, pauses and resumes channels."""


@channels_command.command("list")
@json_lines_option
def list_command(as_json: bool) -> None:
    """Shows each channel as the engine last saw it."""
    found = status.read(current_home(), chosen_node()).channels
    if as_json:
        print_json_lines(
            {"name": part.name, "local_node": part.local_node, **part_as_json(part)}
            for part in found
        )
        return
    rows = (
        (
            *(part.name, part.kind, part.state),
            *(local_time(at) if at else "" for at in (part.last_success, part.next_try)),
            part.problem.title() if part.problem else "",
        )
        for part in found
    )
    titles = ("name", "kind", "state", "last success", "next try", "problem")
    print_node_table(titles, zip((part.local_node for part in found), rows, strict=True))


@channels_command.command("check")
@click.argument("names", nargs=-1)
def check_command(names: tuple[str, ...]) -> None:
    """Tests the connection of the channels named, or of all. Exits with 1 if one fails."""
    node, code = current_node(), Exit.FINE
    chosen = {name: channels.named(node, name) for name in names} or node.settings.channels
    for name, channel in chosen.items():
        try:
            settings.check_channel(node, name, channel)
            click.echo(f"{name}: works")
        except Trouble as trouble:
            click.echo(f"{name}: {describe(trouble.problem)}")
            code = Exit.TROUBLE
    raise SystemExit(code)


@channels_command.command("run")
@click.argument("name")
def run_command(name: str) -> None:
    """Starts a run of the channel now. Also ends its wait after an outage."""
    channels.run_now(current_node(), name)


@channels_command.command("pause")
@click.argument("name")
def pause_command(name: str) -> None:
    """Stops sending and receiving on one channel. Its messages wait."""
    channels.pause(current_node(), name)


@channels_command.command("resume")
@click.argument("name")
def resume_command(name: str) -> None:
    """Lets a paused channel work again."""
    channels.pause(current_node(), name, paused=False)


@channels_command.command("forget")
@click.argument("node")
def forget_command(node: str) -> None:
    """Takes a NODE that is gone off the list of other nodes."""
    peers.forget(current_node(), node)


@click.group("alerts")
def alerts_command() -> None:
    """Tests the notices of trouble. Their addresses are the secret “alerts”."""


@alerts_command.command("test")
def test_command() -> None:
    """Sends a test notice to every address."""
    from operator_app.operations import alerts  # it loads Qt's translator

    node = current_home()
    click.echo(f"Notices sent: {alerts.send_test(node, node.settings.alerts)}", err=True)
