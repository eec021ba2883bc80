"""Finds the files that a settings file names: handlers, a dialect, hooks, certificates."""

import os
from pathlib import Path
from typing import Any

from msgspec import inspect

from operator_app.core.settings.base import FILE
from operator_app.core.settings.root import Settings


def anchor_files(tables: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Gives each file that lies in the folder its whole path. Other names stay as they are."""
    anchored: dict[str, Any] = _anchor(tables, inspect.type_info(Settings), folder)
    return anchored


def _anchor(value: Any, type: inspect.Type, folder: Path) -> Any:
    """Passes over a value of the wrong shape, which is refused later, with its place."""
    match type, value:
        case inspect.Metadata(), _:
            names_files = FILE.items() <= (type.extra or {}).items()
            return _whole_paths(value, folder) if names_files else _anchor(value, type.type, folder)
        case inspect.UnionType(), dict():
            for member in type.types:  # a table that changes a section need not repeat its `kind`
                value = _anchor(value, member, folder)
        case inspect.DictType(), dict():
            return {key: _anchor(each, type.value_type, folder) for key, each in value.items()}
        case inspect.StructType(), dict():
            return value | {
                field.encode_name: _anchor(value[field.encode_name], field.type, folder)
                for field in type.fields
                if field.encode_name in value
            }
    return value


def _whole_paths(names: Any, folder: Path) -> Any:
    if isinstance(names, list):
        return [_whole_paths(name, folder) for name in names]
    # Not Path.is_file, which raises for a name that is too long.
    is_there = isinstance(names, str) and os.path.isfile(folder / names)  # noqa: PTH113
    return str(folder / names) if is_there else names
