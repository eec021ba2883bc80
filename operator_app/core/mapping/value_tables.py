"""A table of `values`, which says how the exchange spells each local value of a field."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from operator_app.core.causes.mapping import VALUE_NOT_LISTED
from operator_app.core.languages import later
from operator_app.core.mapping.functions import text
from operator_app.core.mapping.paths import Data, Path, holders
from operator_app.core.problems import BrokenRule, Trouble
from operator_app.core.values import is_empty

Scalar = str | int | float | bool

_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_TRUTHS = {"true": True, "false": False}


def exact(value: Scalar) -> Any:
    return Decimal(str(value)) if isinstance(value, float) else value


class ValueTable:
    """Where several values stand for one, the first of them is the one that is written."""

    def __init__(self, path: Path, table: Mapping[str, Scalar | tuple[Scalar, ...]]) -> None:
        self.path = path
        self._to_local: dict[str, Any] = {}
        self._to_remote: dict[str, Any] = {}
        for (key, given), local in zip(table.items(), _local_values(table), strict=True):
            remotes = [*map(exact, given if isinstance(given, tuple) else (given,))]
            if not remotes:
                raise BrokenRule(later("{0} must be set"), f"`values.{'.'.join(path)}.{key}`")
            self._to_remote[_key_of(local)] = remotes[0]
            for remote in remotes:
                self._to_local.setdefault(_key_of(remote), local)
        self.merges_local = len(set(map(_key_of, self._to_local.values()))) < len(table)
        self.merges_remote = len(self._to_local) > len({*map(_key_of, self._to_remote.values())})

    def to_local(self, data: Data) -> Trouble | None:
        return self._translate(data, self._to_local)

    def to_remote(self, data: Data) -> Trouble | None:
        return self._translate(data, self._to_remote)

    def are_alike(self, first: Any, second: Any) -> bool:
        """Whether the exchange cannot tell two local values apart."""
        remote = self._to_remote.get(_key_of(first))
        return remote is not None and remote == self._to_remote.get(_key_of(second))

    def _translate(self, data: Data, table: dict[str, Any]) -> Trouble | None:
        """Changes `data`, and returns what to raise for a value that is not listed."""
        name, unlisted = self.path[-1], None
        for holder in holders(data, self.path[:-1]):
            if name not in holder:
                continue
            if (key := _key_of(holder[name])) in table:
                holder[name] = table[key]
            elif key:
                unlisted = VALUE_NOT_LISTED(field=".".join(self.path), value=key[:100])
        return unlisted


def _local_values(table: Mapping[str, object]) -> list[Any]:
    """Keys are always text. They stand for numbers, or for true and false, if all look so."""
    if all(key in _TRUTHS for key in table if key):
        return [_TRUTHS.get(key) for key in table]
    if all(_WHOLE_NUMBER.fullmatch(key) for key in table if key):
        return [int(key) if key else None for key in table]
    return [*table]


def _key_of(value: Any) -> str:
    if is_empty(value):
        return ""
    key = text(value).rstrip(" ")  # 1C pads
    return key.rstrip("0").rstrip(".") if isinstance(value, Decimal) and "." in key else key
