"""Says what the types are called here and in the exchange, where they go, and their keys."""

from collections.abc import Hashable, Iterator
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
        # The type and the fields of each `find` in the mappings.
        self.lookups = {key for rules in settings.types.values() for key in rules.mapping.lookups}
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
        channels, remote = self._settings.channels.items(), self.remote_name(local)
        return [name for name, it in channels if it.takes(local) and it.carries(remote)]


def natural_keys(data: Any, rules: TypeSettings) -> Iterator[Data]:
    """The type's natural keys with their values, but for those whose first field is empty."""
    if isinstance(data, dict):
        for fields in rules.natural_keys:
            if comparable(data.get(fields[0])) is not None:
                yield {field: data.get(field) for field in fields}


def token_of(type: str, key: Data) -> Hashable:
    return type, *key, *map(comparable, key.values())
