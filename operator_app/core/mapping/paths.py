"""Paths such as `Товары.Сумма`, which lead into nested objects and into every row of a list."""

from typing import Any

Data = dict[str, Any]
Path = tuple[str, ...]


def path_of(text: str) -> Path:
    return tuple(text.split("."))


def overlap(first: Path, second: Path) -> bool:
    """Whether two paths are equal, or one leads into the other."""
    return first[: len(second)] == second[: len(first)]


def holders(data: Data, parent: Path) -> list[Data]:
    """The objects and rows that `parent` leads to."""
    found = [data]
    for name in parent:
        found = [child for holder in found for child in children(holder.get(name))]
    return found


def children(value: Any) -> list[Data]:
    rows = value if isinstance(value, list) else [value]
    return [row for row in rows if isinstance(row, dict) and "$id" not in row]


def copied(value: Any) -> Any:
    """A deep copy of JSON values. A reference that an expression has made stays itself."""
    if isinstance(value, list):
        return [*map(copied, value)]
    return {k: copied(v) for k, v in value.items()} if type(value) is dict else value
