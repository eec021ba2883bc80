"""Gives a command the home that the call names."""

from pathlib import Path

import click

from operator_app.operations.node import Node


def chosen_home() -> Path | None:
    home: Path | None = click.get_current_context().find_root().params["home"]
    return home


def current_node() -> Node:
    """Opens the home, until the command ends."""
    return click.get_current_context().with_resource(Node.open(chosen_home()))
