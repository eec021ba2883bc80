"""The command line. A command's module is loaded only when that command is called."""

import errno
import importlib
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from operator_app import __version__
from operator_app.cli.groups import LazyGroup
from operator_app.cli.output import Exit, describe
from operator_app.core.causes.home import HOME_BUSY
from operator_app.core.problems import Kind, Trouble

# command: the module that defines it, as `<command>_command`
_COMMANDS = {
    "alerts": "cli.channels",
    "apply-again": "cli.upkeep",
    "backup": "cli.upkeep",
    "channels": "cli.channels",
    "compare": "cli.compare",
    "confirm": "cli.upkeep",
    "conflicts": "cli.conflicts",
    "demo": "cli.demo",
    "doctor": "cli.upkeep",
    "errors": "cli.errors",
    "hub": "cli.hub",
    "ids": "cli.ids",
    "journal": "cli.workers",
    "messages": "cli.messages",
    "objects": "cli.objects",
    "report": "cli.report",
    "restore": "cli.upkeep",
    "run": "cli.engine",
    "secret": "cli.settings",
    "send-again": "cli.upkeep",
    "settings": "cli.settings",
    "status": "cli.status",
    "stop": "cli.engine",
    "system": "cli.system",
    "types": "cli.types",
    "unattended": "cli.engine",
    "workers": "cli.workers",
}


class _Commands(LazyGroup):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        for argument in args:
            if (readable := argument.encode(errors="replace").decode()) != argument:
                ctx.fail(f"“{readable}” is not UTF-8. If it is a file, rename it.")
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with _printing():
                return super().invoke(ctx)
        except Trouble as trouble:
            click.echo(f"Error: {describe(trouble.problem)}", err=True)
            if trouble.problem.code == HOME_BUSY.code:
                ctx.exit(Exit.HOME_BUSY)
            ctx.exit(Exit.TROUBLE if trouble.problem.kind is Kind.OUTAGE else Exit.WRONG_CALL)


@contextmanager
def _printing() -> Iterator[None]:
    """Output that cannot be written is an error like any other."""
    try:
        try:
            yield
        finally:
            if sys.stdout:  # the windowed build has none
                sys.stdout.flush()
    except OSError as error:
        sys.stdout = None  # or Python would try what is left again as it ends
        if _is_closed_pipe(error):
            raise SystemExit(Exit.PIPE_CLOSED) from None
        raise click.ClickException(str(error)) from None


def _is_closed_pipe(error: OSError) -> bool:
    if sys.platform == "win32" and error.errno == errno.EINVAL:  # how Windows reports it
        return error.filename is None
    return isinstance(error, BrokenPipeError)


@click.group("exchange-operator", cls=_Commands, modules=_COMMANDS, invoke_without_command=True)
@click.option(
    "--home",
    type=click.Path(file_okay=False, path_type=Path),
    help="The data folder. Default: EXCHANGE_OPERATOR_HOME, or the user's data folder.",
)
@click.option("--node", metavar="NAME", help="One of the home's nodes, if it has several.")
@click.version_option(__version__, prog_name="exchange-operator")
@click.pass_context
def _root(ctx: click.Context, home: Path | None, node: str | None) -> None:
    """Exchange Operator. With no command, opens the window."""
    if ctx.invoked_subcommand is None:
        from operator_app.ui.app import open_window

        ctx.exit(open_window(home))


def main() -> None:
    if getattr(sys, "frozen", False):  # a reader of large exports is this program started again
        importlib.import_module("multiprocessing").freeze_support()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a Windows pipe would use a code page
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # On Windows click would expand *, ~ and $NAME in every argument, ids and search words too.
    _root(prog_name="exchange-operator", windows_expand_args=False)
