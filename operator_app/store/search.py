"""The one filter for every queue, turned into queries."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from peewee import SQL, Select, fn

from operator_app.core import codec
from operator_app.core.filters import Filter
from operator_app.core.states import Queue, State
from operator_app.store.browsing import Browsing
from operator_app.store.database import Database, each
from operator_app.store.text_search import (
    Columns,
    Sql,
    among,
    as_text,
    contains,
    contains_number,
    joined,
    spellings,
    tells_of,
)

FIRST_STRETCH = 2048  # ids
LONGEST_STRETCH = 65_536
STRETCH_SECONDS = 0.05
FEW = 120_000  # rows; looking up more of them takes longer than reading the table through
LONGEST_NUMBER = 18  # digits that SQLite's integers always hold

_message = Columns("message")


class Found(NamedTuple):
    ids: list[int]
    share: float  # of the whole search, done so far


class Search:
    """Looks through the messages in short stretches, so it can be shown and stopped as it goes.

    The best matches come first: an equal id, then a whole number, then any mention. Among equally
    good ones the newest come first. Messages that come after the start are left out.
    """

    def __init__(self, database: Database, filter: Filter) -> None:
        self._database = database
        self._filter = filter
        self._words = filter.search.strip()

    def __iter__(self) -> Iterator[Found]:
        filter, words = self._filter, self._words
        conditions = self._conditions()
        mentions = self._mentions() if words else []
        if filter.ids:
            conditions.append(_message.id.in_(among(filter.ids)))
        named = []
        if words:
            named = self._ids("NOT INDEXED", [*conditions, _message.id.in_(among(self._named()))])
            yield Found(named, 0.0)
        if words.startswith("#") and words[1:].isdecimal():
            return
        if filter.ids:
            others = self._ids("NOT INDEXED", [*conditions, *mentions[-1:]])
            yield Found(sorted({*others} - {*named}, reverse=True), 1.0)
            return
        index, leading = self._index()
        stages = [[mention] for mention in mentions] or [[]]
        given = set(named)
        for number, stage in enumerate(stages):
            for ids, share in self._scan(index, [*leading, *conditions, *stage]):
                new = [id for id in ids if id not in given] if given else ids
                if number + 1 < len(stages):
                    given.update(new)
                yield Found(new, (number + share) / len(stages))

    def _scan(self, index: str, conditions: list[Sql]) -> Iterator[Found]:
        ((first, last),) = self._database.rows(
            "SELECT (SELECT min(id) FROM message), (SELECT max(id) FROM message)"
        )
        in_stretch = SQL("message.id BETWEEN ? AND ?", [0, 0])
        sql, (_, _, *parameters) = self._query(index, [in_stretch, *conditions]).sql()
        top, stretch = last, FIRST_STRETCH
        while last and top >= first:
            started, bottom = time.perf_counter(), max(top - stretch + 1, first)
            ids = codec.decode(self._database.value(sql, (bottom, top, *parameters)))
            seconds = time.perf_counter() - started
            yield Found(sorted(ids, reverse=True), (last - bottom + 1) / (last - first + 1))
            fitting = int(stretch * STRETCH_SECONDS / max(seconds, 1e-6))
            top, stretch = bottom - 1, max(64, min(fitting, 4 * stretch, LONGEST_STRETCH))

    def _ids(self, index: str, conditions: list[Sql]) -> list[int]:
        ((ids,),) = self._database.select(self._query(index, conditions))
        return sorted(codec.decode(ids), reverse=True)

    def _query(self, index: str, conditions: list[Sql]) -> Sql:
        """It gives one row, since APSW takes the GIL for each."""
        joins = " LEFT JOIN body ON body.message = message.id" if self._words else ""
        source = SQL(f"message {index}{joins}")
        return Select([source], [fn.json_group_array(_message.id)]).where(*conditions)

    def _conditions(self) -> list[Sql]:
        filter = self._filter
        equal = {"queue": filter.queue, "channel": filter.channel, "type": filter.type}
        equal["cause"] = filter.cause
        conditions = [getattr(_message, name) == value for name, value in equal.items() if value]
        if filter.states:
            conditions.append(_message.state.in_(sorted(filter.states)))
        if filter.since is not None:
            conditions.append(_message.updated >= filter.since)
        if filter.until is not None:
            conditions.append(_message.created < filter.until)
        return conditions

    def _index(self) -> tuple[str, list[Sql]]:
        """What to scan by, with conditions on all of that index's columns.

        An index pays if it answers the filter alone, or leaves few rows to look up.
        """
        filter = self._filter
        by_rows = self._words or filter.cause or (filter.since, filter.until) != (None, None)
        by_state = [
            _message.state.in_(sorted(filter.states or State)),
            _message.queue.in_([filter.queue] if filter.queue else [*Queue]),
        ]
        indexes = [("INDEXED BY message_state", by_state)]
        if filter.type or filter.channel:
            pairs = Browsing(self._database).types_and_channels()
            by_type = [
                _message.type.in_(among({filter.type or type for type, _ in pairs})),
                _message.channel.in_(among({filter.channel or channel for _, channel in pairs})),
            ]
            if not (filter.states or filter.queue):
                indexes.clear()
            indexes.append(("INDEXED BY message_type", by_type))
        if len(indexes) == 1 and not by_rows:
            return indexes[0]
        count, best = min((self._count(*index), place) for place, index in enumerate(indexes))
        return indexes[best] if count < FEW else ("NOT INDEXED", [])

    def _count(self, index: str, conditions: list[Sql]) -> int:
        """Up to FEW."""
        some = Select([SQL(f"message {index}")], [SQL("1")]).where(*conditions).limit(FEW)
        ((count,),) = self._database.select(Select([some], [fn.count(SQL("*"))]))
        return int(count)

    def _mentions(self) -> list[Sql]:
        """Each condition takes in all that the one before it does."""
        words, content = self._words, as_text(Columns("body").content)
        names = joined(_message.subject, _message.key, _message.type)
        anywhere = (
            contains(content, words)
            | contains(names, words)
            | tells_of(_message.problem, words, self._filter.translate)
        )
        return [contains_number(content, words), anywhere] if words.isdecimal() else [anywhere]

    def _named(self) -> list[int]:
        """The messages with this number, or about an object with this id at any node."""
        number = self._words.removeprefix("#")
        numbered = [int(number)] if number.isdecimal() and len(number) <= LONGEST_NUMBER else []
        about = self._database.value(
            """WITH spelt AS (SELECT value FROM json_each(?))
            SELECT json_group_array(id) FROM message WHERE subject IN spelt OR object IN (
                SELECT id FROM object WHERE local_id IN spelt
                UNION SELECT object FROM link WHERE remote_id IN spelt)""",
            (each(spellings(self._words)),),
        )
        return [*codec.decode(about), *numbered]
