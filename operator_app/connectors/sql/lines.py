"""Writes lists of lines, touching only the rows that differ."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import groupby
from typing import Any

from operator_app.connectors.sql.causes import SQL_ROW_UNCHANGED, SQL_ROW_VANISHED
from operator_app.connectors.sql.layout import Fields, Lines
from operator_app.connectors.sql.unseen_fields import UnseenFields
from operator_app.host.sql.columns import Column
from operator_app.host.sql.dialect import Dialect
from operator_app.host.sql.tables import WAS, Row

Places = Sequence[int | None]  # for each line, the place of the stored one that it continues
Values = Sequence[Any]


def read_lines(
    dialect: Dialect, lines: Lines, owners: Collection[str], columns: Sequence[Column]
) -> dict[str, list[Values]]:
    """Each owner's rows in their order, as values that begin with those of the columns."""
    found = defaultdict(list)
    if owners:
        order = f"ORDER BY {', '.join(dialect.name(column.name) for column in lines.order)}"
        selected = [*columns, lines.parent]
        for values in dialect.rows_with(lines.table, lines.parent, list(owners), selected, order):
            found[str(values[-1])].append(values)
    return found


class LineWriter:
    """One write to one child table.

    A line that continues a stored one is updated in its row. Where it cannot be, it is written
    anew, and takes the old row's unmapped columns along.
    """

    def __init__(self, dialect: Dialect, lines: Lines, unseen: UnseenFields) -> None:
        self._dialect = dialect
        self._lines = lines
        self._unseen = unseen
        self._emptied: dict[str, int] = {}  # owners all of whose rows go, with their count
        self._deleted: list[Row] = []
        self._moved: list[Row] = []  # to positions that are out of the others' way
        self._updated: list[Row] = []
        self._inserted: list[Row] = []
        self._inheriting: list[tuple[Row, str, int]] = []  # with the old row's owner and place

    def write(self, given: Mapping[str, list[Row]], kept: Mapping[str, Places]) -> None:
        lines = self._lines
        # The last two tell a row from its owner's others, and give its position.
        columns = [*lines.fields.columns, lines.key or lines.parent, lines.position or lines.parent]
        stored = read_lines(self._dialect, lines, given, columns)
        for owner, rows in given.items():
            old = stored[owner]
            places = kept.get(owner) or [None] * len(rows)
            if len(rows) != len(old) or not all(map(lines.fields.holds, old, rows)):
                self._plan(owner, old, rows, [p if p in range(len(old)) else None for p in places])
        self._inherit()
        self._execute(given)

    def _plan(self, owner: str, old: list[Values], rows: list[Row], places: Places) -> None:
        lines = self._lines
        staying = self._staying(old, rows, places) if old else {}
        for number, (row, place) in enumerate(zip(rows, places, strict=True)):
            if number not in staying:
                self._inserted.append(row)
                if place is not None:
                    self._inheriting.append((row, owner, place))
        if not staying:
            self._emptied |= {owner: len(old)} if old else {}
            return
        gone = set(range(len(old))) - set(staying.values())
        self._deleted += [{lines.parent.name: owner, WAS: old[place][-3]} for place in gone]
        is_reordered = len(rows) != len(old) or list(places) != list(range(len(old)))
        for number, place in staying.items():
            row, (key, position) = rows[number], old[place][-3:-1]
            if lines.position and not is_reordered and len(staying) == len(rows):
                del row[lines.position.name]  # the application's own numbers stay
            elif lines.position and position != number + 1:
                aside = max(len(rows), *(int(values[-2] or 0) for values in old)) + number + 1
                self._moved.append({lines.parent.name: owner, lines.position.name: aside, WAS: key})
                self._updated.append(row | {WAS: aside if lines.key is lines.position else key})
                continue
            if not lines.fields.holds(old[place], row):
                self._updated.append(row | {WAS: key})

    def _staying(self, old: list[Values], rows: list[Row], places: Places) -> dict[int, int]:
        """The stored place of each line that can stay in its row, by the line's own."""
        lines, keys = self._lines, {values[-3] for values in old} - {None}
        if not (lines.key and lines.table.updatable and len(keys) == len(old)):
            return {}
        staying: dict[int, int] = {}
        last = -1
        for number, (row, place) in enumerate(zip(rows, places, strict=True)):
            # Updates could collide on a unique column, whereas deletions come before all else.
            fixed = {name: row[name] for name in lines.fixed if name in row}
            in_order = place is not None and (lines.position or place > last)
            if place is not None and in_order and lines.fields.holds(old[place], fixed):
                staying[number], last = place, place
            elif not lines.position:  # the ids give the order, and a new row gets the highest
                break
        return staying

    def _inherit(self) -> None:
        unmapped: Fields = self._lines.unmapped
        if self._inheriting and unmapped.columns:
            owners = {owner for _, owner, _ in self._inheriting}
            stored = read_lines(self._dialect, self._lines, owners, unmapped.columns)
            for row, owner, place in self._inheriting:
                row |= unmapped.to_row(unmapped.to_object(stored[owner][place]))

    def _execute(self, given: Mapping[str, list[Row]]) -> None:
        dialect, lines, table = self._dialect, self._lines, self._lines.table
        missed = 0
        if self._emptied:
            missed += sum(self._emptied.values())
            missed -= dialect.delete(table, lines.parent, list(self._emptied))
            missed = missed and len(read_lines(dialect, lines, self._emptied, []))
        if lines.key:
            if self._deleted:
                deleted = dialect.delete_lines(table, lines.parent, lines.key, self._deleted)
                missed += len(self._deleted) - deleted
            for _, group in groupby([*self._moved, *self._updated], key=tuple):
                rows = [
                    {n: v for n, v in row.items() if n not in lines.identities} for row in group
                ]
                if len(rows[0]) > 2:  # more than what names the row
                    missed += len(rows) - dialect.update(table, lines.parent, rows, line=lines.key)
        if missed > 0:
            raise SQL_ROW_UNCHANGED(table=table.name)
        inserted = 0
        for names, group in groupby(self._inserted, key=tuple):
            self._unseen.note(lines.fields, names, inserted=True)
            inserted += dialect.insert(table, list(group))
        if inserted < len(self._inserted):  # a trigger may have put them into a partition
            stored = read_lines(dialect, lines, given, [])
            if any(len(stored[owner]) < len(rows) for owner, rows in given.items()):
                raise SQL_ROW_VANISHED(table=table.name)
