"""What a person would call an object."""

from typing import Any

NAME_FIELDS = ("description", "наименование", "name", "title", "number", "номер")


def name_in(data: Any) -> str:
    fields = {name.lower(): value for name, value in data.items()} if isinstance(data, dict) else {}
    return next((str(fields[name]) for name in NAME_FIELDS if fields.get(name)), "")
