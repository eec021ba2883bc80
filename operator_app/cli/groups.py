"""A group of commands that imports a command's module only when that command is called."""

from collections.abc import Mapping
from typing import Any

import click

from operator_app.core.connector import load
from operator_app.core.registry import CONNECTORS


class LazyGroup(click.Group):
    """Has the commands in `modules`, and those that connectors add under the group's name.

    A command `go-ahead` is `go_ahead_command` in its module.
    """

    def __init__(self, *args: Any, modules: Mapping[str, str] = {}, **options: Any) -> None:
        super().__init__(*args, **options)
        self._modules = dict(modules)
        for connector in CONNECTORS:
            for words, module in connector.commands.items():
                group, _, name = words.rpartition(" ")
                if (group or "exchange-operator") == self.name:
                    self._modules[name] = module

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({*self.commands, *self._modules})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if module := self._modules.get(cmd_name):
            command: click.Command = load(f"{module}:{cmd_name.replace('-', '_')}_command")
            return command
        return super().get_command(ctx, cmd_name)
