"""`kafka`: a channel's partitions, and moving the position in them."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

import click

from operator_app.cli.output import print_json_lines, print_table
from operator_app.cli.session import current_node
from operator_app.operations import kafka


@click.group("kafka")
def kafka_command() -> None:
    """See how far a Kafka channel has read; skip ahead or read again."""


@kafka_command.command()
@click.argument("channel")
@click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")
def partitions(channel: str, as_json: bool) -> None:
    """List the partitions that CHANNEL reads, with position, end and lag."""
    found = kafka.partitions(current_node(), channel)
    if as_json:
        print_json_lines(found)
    else:
        columns = kafka.Partition.__struct_fields__
        print_table(columns, ([getattr(each, name) for name in columns] for each in found))


def _move_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--yes", is_flag=True, help="Do not ask."),
        click.option(
            "--time",
            type=datetime.fromisoformat,
            metavar="TIME",
            help="Such as “2026-03-01 09:30”: local time, unless a zone follows.",
        ),
        click.option("--offset", type=click.IntRange(min=0), help="The next offset to read."),
        click.option(
            "--partition",
            "numbers",
            type=click.IntRange(min=0),
            multiple=True,
            help="Only this partition; may be repeated.",
        ),
        click.option("--topic", help="Only this one of the channel's topics."),
        click.argument("channel"),
    ):
        command = option(command)
    return command


@kafka_command.command()
@_move_options
def skip(**options: Any) -> None:
    """Skip ahead to an offset, a time, or else the end."""
    _move(kafka.Way.SKIP, **options)


@kafka_command.command("read-again")
@_move_options
@click.option("--apply-again", is_flag=True, help="Also apply raw messages that were applied.")
def read_again(apply_again: bool, **options: Any) -> None:
    """Read again from an offset, a time, or else the beginning."""
    _move(kafka.Way.APPLY_AGAIN if apply_again else kafka.Way.READ_AGAIN, **options)


def _move(
    way: kafka.Way,
    channel: str,
    topic: str | None,
    numbers: tuple[int, ...],
    offset: int | None,
    time: datetime | None,
    yes: bool,
) -> None:
    if offset is not None and time is not None:
        raise click.UsageError("Give --offset or --time, not both.")
    node = current_node()
    plan = kafka.plan(node, channel, way, time or offset, topic, numbers)
    for move in plan.moves:
        click.echo(plan.line(move).title(), err=True)
    click.echo(plan.effect(), err=True)
    if not yes:
        click.confirm("Go ahead?", abort=True, err=True)
    kafka.carry_out(node, plan)
    click.echo(f"Positions moved: {len(plan.moves)}", err=True)
