"""Mapping without code: the names of types and fields, here and in the exchange."""

from collections.abc import Hashable, Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Any

from operator_app.core.references import comparable
from operator_app.core.settings.root import Settings
from operator_app.core.settings.types import TypeSettings
from operator_app.core.system import System

Data = dict[str, Any]


class Types:
    """What one version of the settings says about each type."""

    def __init__(self, settings: Settings, system: System) -> None:
        self._settings = settings
        self._system = system
        self._siblings = settings.siblings
        self._local_names = {
            rules.remote_name: name for name, rules in settings.types.items() if rules.remote_name
        }
        self.rules = settings.of_type
        self.channels_for = lru_cache(4096)(self._channels_for)

    def local_name(self, remote: str) -> str:
        return self._local_names.get(remote, remote)

    def remote_name(self, local: str) -> str:
        return self.rules(local).remote_name or local

    def is_taken(self, local: str) -> bool:
        return self.rules(local).direction in ("both", "receive")

    def is_sent(self, local: str) -> bool:
        goes_direct = bool(self._siblings) and self.may_send(local)
        return (goes_direct or bool(self.channels_for(local))) and self._system.exchanges(local)

    def may_send(self, local: str) -> bool:
        return self.rules(local).direction in ("both", "send")

    def _channels_for(self, local: str) -> list[str]:
        if not self.may_send(local):
            return []
        return [name for name, channel in self._settings.channels.items() if channel.takes(local)]


def changes_fields(rules: TypeSettings) -> bool:
    return bool(rules.rename or rules.drop or rules.constants)


def to_local(data: Data, rules: TypeSettings) -> Data:
    renamed = _renamed(data, {remote: local for local, remote in rules.rename.items()})
    constants = {
        name: Decimal(str(value)) if isinstance(value, float) else value
        for name, value in rules.constants.items()
    }
    return _without(renamed, rules.drop) | constants


def to_remote(data: Data, rules: TypeSettings) -> Data:
    return _renamed(_without(data, rules.drop), rules.rename)


def natural_keys(data: Any, rules: TypeSettings) -> Iterator[Data]:
    """The type's natural keys with their values, but for those whose first field is empty."""
    if isinstance(data, dict):
        for fields in rules.natural_keys:
            if comparable(data.get(fields[0])) is not None:
                yield {field: data.get(field) for field in fields}


def token_of(type: str, key: Data) -> Hashable:
    return type, *key, *map(comparable, key.values())


def _without(data: Data, names: tuple[str, ...]) -> Data:
    return {name: value for name, value in data.items() if name not in names}


def _renamed(data: Data, names: dict[str, str]) -> Data:
    # A renamed field wins over one that happens to have its new name already.
    taken = {new for old, new in names.items() if old in data}
    return {
        names.get(name, name): value
        for name, value in data.items()
        if name in names or name not in taken
    }
