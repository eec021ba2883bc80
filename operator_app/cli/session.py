"""Gives a command the home that the call names."""

from pathlib import Path

import click

from operator_app.operations.node import Node


def chosen_home() -> Path | None:
    home: Path | None = click.get_current_context().find_root().params["home"]
    return home


def current_node() -> Node:
    """Opens the home, until the command ends."""
    return click.get_current_context().with_resource(Node.open(chosen_home(), _UpgradeLines()))


class _UpgradeLines:
    """Prints a line for the backup of a home of an earlier format, and one for each tenth done."""

    def __init__(self) -> None:
        self._last = ""

    def __call__(self, share: float | None) -> None:
        if share is None:
            line = "This home is of an earlier version. Making a backup before the upgrade."
        else:
            line = f"Upgrading the home: {int(share * 10) * 10}%"
        if line != self._last:
            self._last = line
            click.echo(line, err=True)
