"""`messages`: find, look at, retry, edit and discard the messages of every queue."""

import functools
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import click
from msgspec.structs import asdict, replace

from operator_app.cli import bulk as bulk_commands
from operator_app.cli.output import moment, print_json_lines, print_lines
from operator_app.cli.parameters import (
    NEW_FILE,
    NUMBER,
    TABLE_ROWS,
    json_option,
    time_option,
    yes_option,
)
from operator_app.cli.session import chosen_node, current_home, current_node, print_node_table
from operator_app.core import limits
from operator_app.core.filters import Filter
from operator_app.core.states import Queue, State
from operator_app.operations import bulk, editing, messages, peers
from operator_app.operations.messages import Blocked, Detail, Receipt, Row


def _filtered(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command a `filter`, made of its ids and options."""

    @click.argument("ids", nargs=-1, type=NUMBER, metavar="[ID]...")
    @click.option("--queue", type=click.Choice(Queue, case_sensitive=False))
    @click.option(
        "--state",
        type=click.Choice(State, case_sensitive=False),
        multiple=True,
        help="May be given several times.",
    )
    @click.option("--channel", default="", help="The channel's name.")
    @click.option("--type", default="", help="The type's local name.")
    @time_option("--since")
    @time_option("--until")
    @click.option("--search", default="", help="Text in ids, errors or bodies, in any case.")
    @functools.wraps(command)
    def with_filter(state: tuple[State, ...], **options: Any) -> None:
        names = ("ids", "queue", "channel", "type", "since", "until", "search")
        filter = Filter(states=frozenset(state), **{name: options.pop(name) for name in names})
        command(filter=replace(filter, local_node=chosen_node()), **options)

    return with_filter


@click.group("messages")
def messages_command() -> None:
    """Finds, retries and discards messages."""


@messages_command.command("list")
@_filtered
@click.option("--json", "as_json", is_flag=True, help="Print every match as JSON Lines.")
@click.option(
    "--limit", type=click.IntRange(1, 2**31), help=f"At most so many. A table shows {TABLE_ROWS}."
)
def list_command(filter: Filter, as_json: bool, limit: int | None) -> None:
    """Lists the matches: the best, then the newest first."""
    found = messages.everything(current_home(), filter)
    if as_json:
        print_json_lines(map(bulk.as_json, islice(found, limit)))
        return
    limit = limit or TABLE_ROWS
    rows = [*islice(found, limit + 1)]
    _print_rows(rows[:limit])
    if len(rows) > limit:
        click.echo("There are more. Use --limit or --json.", err=True)


@messages_command.command("retry")
@_filtered
def retry_command(filter: Filter) -> None:
    """Retries all matches, in order. With no ID, --state or --search: the failed ones."""
    bulk_commands.retry(current_home(), _for_action(filter))


@messages_command.command("apply")
@click.argument("type")
def apply_command(type: str) -> None:
    """Applies the messages of TYPE that were passed over."""
    node = current_node()
    bulk_commands.retry(node, peers.ready_to_apply(node, type))


@messages_command.command("discard")
@_filtered
@yes_option
def discard_command(filter: Filter, yes: bool) -> None:
    """Discards all matches. With no ID, --state or --search: the failed ones."""
    bulk_commands.discard(current_home(), _for_action(filter), yes)


@messages_command.command("export")
@click.argument("file", type=NEW_FILE)
@_filtered
def export_command(file: Path, filter: Filter) -> None:
    """Saves all matches to FILE as JSON Lines, with their bodies."""
    with bulk_commands.progress() as tell:
        bulk_commands.report("Messages saved", bulk.export(current_home(), filter, file, tell))


@messages_command.command("show")
@click.argument("id", type=NUMBER)
@json_option
@click.option("--body", "only_body", is_flag=True, help="Print only the body, byte for byte.")
def show_command(id: int, as_json: bool, only_body: bool) -> None:
    """Shows a message: its attempts, what holds it up, its body."""
    node = current_home()
    detail, body = messages.detail(node, id), messages.body(node, id)
    if only_body:
        sys.stdout.buffer.write(body or b"")
    elif as_json:
        more = {name: value for name, value in asdict(detail).items() if name != "row"}
        print_json_lines([bulk.as_json(detail.row) | more | bulk.body_as_json(body)])
    else:
        print_lines(_described(detail))
        if detail.row.copy_of:
            print_lines(["", "Changes:", *editing.changes_in(node, id).splitlines()])
        if body is not None:
            print_lines(["", "Body:", *editing.as_text(body).splitlines()])


@messages_command.command("edit")
@click.argument("id", type=NUMBER)
@click.argument("file", type=click.File("rb"))
def edit_command(id: int, file: BinaryIO) -> None:
    """Retries a copy with the body in FILE. Prints its id. "-" is standard input."""
    click.echo(editing.edit_and_retry(current_home(), id, file.read(limits.MESSAGE_BYTES + 1)))


def _print_rows(rows: Iterable[Row]) -> None:
    print_node_table(
        ("id", "time", "queue", "state", "channel", "type", "object", "name", "problem"),
        (
            (
                row.local_node,
                (
                    *(row.id, moment(row.updated), row.queue, state_of(row), row.channel, row.type),
                    *(row.subject, row.name, row.problem.title() if row.problem else ""),
                ),
            )
            for row in rows
        ),
    )


def _for_action(filter: Filter) -> Filter:
    node = current_home()
    for id in set(filter.ids) - {row.id for row in messages.rows(node, filter.ids)}:
        messages.row(node, id)  # raises, before anything has changed
    chosen = filter.ids or filter.states or filter.search.strip()
    return filter if chosen else replace(filter, states=frozenset({State.FAILED}))


def state_of(row: Row) -> str:
    held = {Blocked.BY_EARLIER: " (blocked)", Blocked.BY_PAUSE: " (paused)"}
    there = ", ".join(f"{_fate(it)} at {it.node}" for it in row.receipts)
    return f"{_fate(row)}{held.get(row.blocked, '')}{f' ({there})' * bool(there)}"


def _fate(it: Row | Receipt) -> str:
    if messages.is_passed_over(it):
        return "passed over"
    return "applied" if isinstance(it, Receipt) and it.state is State.DONE else it.state


def _described(detail: Detail) -> Iterator[str]:
    row, awaited = detail.row, detail.awaited
    facts = {
        "Message": row.id,
        "State": state_of(row),
        "At": current_home().settings.label_of(row.local_node),
        "Queue": row.queue,
        "Channel": row.channel,
        "From": row.sender,
        "Object": f"{row.type} {row.subject} {row.name}".strip(),
        "Came": moment(row.created),
        "Attempts": row.attempts,
        "Next try": row.due and moment(row.due),
        "Problem": row.problem and row.problem.title(),
        "Advice": row.problem and row.problem.advice(),
        "Waits for": awaited and " ".join(awaited.alias),
        "Comes in": detail.brought_by and f"message {detail.brought_by.id}",
        "Blocked by": detail.blocked_by and f"message {detail.blocked_by.id}",
        "Blocks": detail.blocks and f"{detail.blocks} later",
        "Copy of": row.copy_of and f"message {row.copy_of}",
        "Edited as": ", ".join(f"message {id}" for id in detail.copies),
    }
    yield from (f"{name + ':':<12}{value}" for name, value in facts.items() if value)
    if row.receipts or detail.unheard:
        yield from ("", "Receivers:")
    for it in row.receipts:
        title = it.problem.title() if it.problem else ""
        yield f"{moment(it.at)}  {it.node}: {_fate(it)}  {title}".rstrip()
    yield from (f"{name}: no word of it" for name in detail.unheard)
    if detail.history:
        yield from ("", "History:")
    for step in detail.history:
        title = step.problem.title() if step.problem else ""
        yield f"{moment(step.at)}  {step.actor:<8}  {step.state:<10}  {title}".rstrip()
        if step.problem:
            yield from (f"    {line}" for line in step.problem.detail.splitlines())
