"""Reads and writes the objects of one type, many at a time."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from operator_app.connectors.sql.causes import SQL_NO_ID, SQL_ROW_VANISHED
from operator_app.connectors.sql.dialect import Dialect, Row
from operator_app.connectors.sql.layout import Layout, Lines
from operator_app.core import codec
from operator_app.core.problems import Trouble

PAGE = 5000


class Objects:
    """`present` and `read` take only ids that `Layout.possible` lets through."""

    def __init__(self, dialect: Dialect, layout: Layout) -> None:
        self._dialect = dialect
        self.layout = layout

    def present(self, ids: Collection[str], *, marked_too: bool = True) -> set[str]:
        layout = self.layout
        tail = "" if marked_too else layout.alive
        rows = self._dialect.rows_with(layout.table, layout.id, list(ids), [layout.id], tail)
        return {str(id) for (id,) in rows}

    def read(self, ids: Collection[str]) -> dict[str, bytes]:
        layout, fields = self.layout, self.layout.fields
        rows = self._dialect.rows_with(
            layout.table,
            layout.id,
            list(ids),
            [*fields.columns, layout.id],
            layout.alive,
        )
        objects = {str(values[-1]): fields.to_object(values) for values in rows}
        for field, lines in layout.lines.items():
            stored = self._stored_lines(lines, list(objects))
            for id, data in objects.items():
                data[field] = [lines.fields.to_object(values) for values in stored[id]]
        return {id: codec.encode(data) for id, data in objects.items()}

    def _stored_lines(self, lines: Lines, owners: list[str]) -> dict[str, list[Sequence[Any]]]:
        found = defaultdict(list)
        order = f"ORDER BY {', '.join(self._dialect.name(column.name) for column in lines.order)}"
        columns = [*lines.fields.columns, lines.parent]
        if owners:
            for values in self._dialect.rows_with(
                lines.table, lines.parent, owners, columns, order
            ):
                found[str(values[-1])].append(values)
        return found

    def find(self, keys: Sequence[Mapping[str, Any]]) -> list[list[str]]:
        """The ids for each key. Keys whose empty fields are the same ones share a query."""
        fields = self.layout.fields
        alike: dict[tuple[tuple[str, ...], ...], list[list[Any]]] = defaultdict(list)
        for place, key in enumerate(keys):
            named = [fields.field(name) for name in key]
            try:
                row = {each.column.name: fields.stored(each, key[each.name]) for each in named}
            except Trouble:
                continue  # no row has a value that its column cannot hold
            empty = tuple(name for name, value in row.items() if value in (None, ""))
            filled = tuple(name for name in row if name not in empty)
            alike[filled, empty].append([*(row[name] for name in filled), place])
        found: list[list[str]] = [[] for _ in keys]
        for (filled, empty), rows in alike.items():
            for place, id in self._join(filled, empty, rows):
                found[int(place)].append(str(id))
        return [sorted(ids) for ids in found]

    def _join(
        self, filled: tuple[str, ...], empty: tuple[str, ...], rows: list[list[Any]]
    ) -> list[tuple[Any, Any]]:
        """Each row holds the values of the filled columns, and then a number to be known by."""
        dialect, layout = self._dialect, self.layout
        columns = [layout.table.columns[name] for name in filled]
        names = [dialect.name(name) for name in filled]
        values = [f"(value ->> {n}){dialect.cast_to(column)}" for n, column in enumerate(columns)]
        params = [codec.encode_text([row[0] for row in rows])] if columns else []
        terms = [dialect.among(columns[0]) if columns else "true"]
        # 1C has "" where a database has NULL.
        terms += [f"coalesce(CAST({dialect.name(name)} AS text), '') = ''" for name in empty]
        # Narrowing first takes one pass over the table, even where it has no index.
        query = f"""
            WITH stored AS MATERIALIZED (
                SELECT {dialect.name(layout.id.name)} AS id
                    {"".join(f", {name} AS k{n}" for n, name in enumerate(names))}
                FROM {layout.table.sql} WHERE {" AND ".join(terms)} {layout.alive}
            ), given AS MATERIALIZED (
                SELECT value ->> {len(filled)} AS place
                    {"".join(f", {value} AS k{n}" for n, value in enumerate(values))}
                FROM {dialect.elements} AS elements
            )
            SELECT place, id FROM given, stored
            WHERE true {"".join(f" AND given.k{n} = stored.k{n}" for n in range(len(filled)))}"""
        return list(dialect.run(query, *params, codec.encode_text(rows)))

    def ids(self) -> Iterator[str]:
        dialect, layout = self._dialect, self.layout
        name = dialect.name(layout.id.name)
        after = f"{name} IS NOT NULL"
        params: list[Any] = []
        while page := dialect.select(
            layout.table,
            [layout.id],
            f"WHERE {after} {layout.alive} ORDER BY {name} LIMIT {PAGE}",
            *params,
        ):
            yield from (str(id) for (id,) in page)
            after, params = f"{name} > {dialect.param}", [str(page[-1][0])]

    def new_ids(self, offered: Sequence[str]) -> list[str]:
        """Ids from the table, in place of those that it cannot hold."""
        if not self.layout.id.maker:
            raise SQL_NO_ID(table=self.layout.table.name, id=offered[0])
        return self._dialect.new_ids(self.layout.table, self.layout.id, len(offered))

    def save(self, objects: Mapping[str, Any]) -> None:
        """Creates or updates objects, given as decoded data by id."""
        dialect, layout = self._dialect, self.layout
        rows = {id: layout.fields.to_row(data) for id, data in objects.items()}
        present = self.present(objects)
        alike: dict[tuple[bool, tuple[str, ...]], list[Row]] = defaultdict(list)
        for id, row in rows.items():
            row[layout.id.name] = id
            if layout.mark:
                row[layout.mark.name] = layout.mark.store(False)
            alike[id in present, tuple(row)].append(row)
        for (exists, names), group in alike.items():
            if not exists:
                dialect.insert(layout.table, group)
            elif len(names) > 1:
                dialect.update(layout.table, layout.id, group)
        for field, lines in layout.lines.items():
            given = {
                id: lines.to_rows(data[field], id) for id, data in objects.items() if field in data
            }
            self._replace_lines(lines, given)

    def _replace_lines(self, lines: Lines, given: Mapping[str, list[Row]]) -> None:
        """Lines that are all as they were stay, with their ids and their unmapped columns."""
        stored = self._stored_lines(lines, list(given))
        same = _sameness(lines)
        changed = [
            id
            for id, rows in given.items()
            if len(rows) != len(stored[id]) or not all(map(same, rows, stored[id]))
        ]
        if stale := [id for id in changed if stored[id]]:
            self._dialect.delete(lines.table, lines.parent, stale)
        for _, group in groupby((row for id in changed for row in given[id]), key=tuple):
            self._dialect.insert(lines.table, list(group))

    def saved(self, ids: Collection[str]) -> dict[str, bytes]:
        """What defaults, triggers and columns' types made of the objects just saved."""
        contents = self.read(ids)
        if len(contents) < len(ids):
            raise SQL_ROW_VANISHED(table=self.layout.table.name)
        return contents

    def delete(self, ids: Collection[str]) -> None:
        layout = self.layout
        if not (possible := layout.possible(ids)):
            return
        if layout.mark:
            marked = {layout.mark.name: layout.mark.store(True)}
            rows = [{layout.id.name: id} | marked for id in possible]
            self._dialect.update(layout.table, layout.id, rows)
            return
        for lines in layout.lines.values():
            self._dialect.delete(lines.table, lines.parent, possible)
        self._dialect.delete(layout.table, layout.id, possible)


def _sameness(lines: Lines) -> Callable[[Row, Sequence[Any]], bool]:
    names = [column.name for column in lines.fields.columns]

    def same(row: Row, values: Sequence[Any]) -> bool:
        return all(
            row.get(name, value) == value for name, value in zip(names, values, strict=False)
        )

    return same
