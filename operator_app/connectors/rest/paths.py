"""Finds and places values in JSON by paths such as `result.items.0.id`."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from decimal import Decimal
from email.utils import parsedate_to_datetime
from typing import Any

from operator_app.core import codec

ABSENT: Any = object()

DAY_FIRST = re.compile(r"^([0-9]{2})\.([0-9]{2})\.([0-9]{4})")

_LONGEST_NUMBER = 40  # characters
_ONE_DIGIT_HOUR = re.compile(r"(?<=[T ])(?=[0-9]:)")


def value_at(data: Any, path: str, default: Any = None) -> Any:
    """An empty path means the data itself. A key may have dots, as `@odata.nextLink` does."""
    while path:
        if isinstance(data, dict) and path in data:
            return data[path]
        step, _, path = path.partition(".")
        if isinstance(data, dict) and step in data:
            data = data[step]
        elif isinstance(data, list) and step.isdecimal() and int(step) < len(data):
            data = data[int(step)]
        else:
            return default
    return data


def nested(values: Mapping[str, Any]) -> dict[str, Any]:
    """Makes {"a": {"b": 1}} of {"a.b": 1}."""
    whole: dict[str, Any] = {}
    for path, value in values.items():
        *steps, last = path.split(".")
        place = whole
        for step in steps:
            if not isinstance(place.get(step), dict):
                place[step] = {}
            place = place[step]
        place[last] = value
    return whole


def as_text(value: Any) -> str:
    """A value as an id, an address or a form spells it; empty for null, a list or an object."""
    if isinstance(value, str):
        return value
    if value is None or isinstance(value, dict | list):
        return ""
    if isinstance(value, Decimal) and abs(value.adjusted()) < _LONGEST_NUMBER:
        return str(int(value)) if value == int(value) else format(value, "f").rstrip("0")
    return codec.encode_text(value)


def has_value(data: Any, path: str, value: Any) -> bool:
    """Compares as text, because a form has nothing else."""
    return as_text(value_at(data, path)) == as_text(value)


def as_time(text: str) -> datetime | None:
    """Reads ISO 8601, `31.01.2026 9:30:00` and `Sat, 31 Jan 2026 09:30:00 +0300`."""
    with suppress(ValueError, OverflowError):
        if text[3:4] == ",":
            return parsedate_to_datetime(text)
        text = in_iso_order(text)
        return datetime.fromisoformat(text) if text[4:5] == "-" else None
    return None


def in_iso_order(time: str) -> str:
    """Puts the year first, and gives the hour two digits."""
    if time[2:3] == ".":
        time = DAY_FIRST.sub(r"\3-\2-\1", time)
    return _ONE_DIGIT_HOUR.sub("0", time) if time[12:13] == ":" else time


def rank_of(version: str) -> tuple[int, Any]:
    """Orders versions and cursors: numbers by size, times by instant, and the rest as text."""
    if len(version) <= _LONGEST_NUMBER and version.replace(".", "", 1).isdecimal():
        return 1, Decimal(version)
    if time := as_time(version):
        return 2, time if time.tzinfo else time.replace(tzinfo=UTC)
    return 0, version
