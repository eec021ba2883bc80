"""Finds the messages that match the operator's filter, in any queue."""

from collections.abc import Iterator
from typing import NamedTuple

from peewee import JOIN, SQL, fn

from operator_app.core import codec
from operator_app.core.filters import Filter
from operator_app.core.states import Queue, State
from operator_app.store.browsing import STATE, Browsing, objects_with_id
from operator_app.store.database import Database
from operator_app.store.models import BodyTable, MessageTable, TallyTable
from operator_app.store.text_search import (
    Sql,
    among,
    as_text,
    contains,
    contains_number,
    joined,
    or_of_type,
    spellings,
    tells_of,
)

# Ids that one query looks through: some hundredths of a second's worth.
STRETCH = 32_768
STRETCH_WITH_BODIES = 4096
LONGEST_NUMBER = 18  # digits that SQLite's integers always hold


class Found(NamedTuple):
    ids: list[int]
    share: float  # of the whole search, done so far


class Search:
    """Looks through the messages in short stretches, so it can be shown and stopped as it goes.

    The best matches come first: an object with that id, a whole number in the body, the message
    with that number, then any mention. Among equally good ones the newest come first. Messages
    that come after the start are left out.
    """

    def __init__(self, database: Database, filter: Filter) -> None:
        self._database = database
        self._filter = filter
        self._words = filter.search.strip()

    def __iter__(self) -> Iterator[Found]:
        stages = self._stages()
        given: set[int] = set()
        for number, stage in enumerate(stages):
            for ids, share in stage:
                new = [id for id in ids if id not in given] if given else ids
                if number + 1 < len(stages):
                    given.update(new)
                yield Found(new, (number + share) / len(stages))

    def _stages(self) -> list[Iterator[Found]]:
        words, table = self._words, MessageTable
        if not words:
            return [self._scan()]
        digits = words.removeprefix("#")
        number = [int(digits)] if digits.isdecimal() and len(digits) <= LONGEST_NUMBER else []
        if words.startswith("#") and digits.isdecimal():
            return [self._among(number)]
        about = table.subject.in_(among(spellings(words))) | table.object.in_(
            objects_with_id(words)
        )
        stages = [self._among(self._ids(self._select().where(about)))]
        content = as_text(BodyTable.content)
        if words.isdecimal():
            stages += [self._scan(contains_number(content, words)), self._among(number)]
        anywhere = (
            contains(content, words)
            | contains(joined(table.subject, table.key, table.type), words)
            | tells_of(table.problem, words, self._filter.translate)
        )
        return [*stages, self._scan(or_of_type(anywhere, table.type, words))]

    def _among(self, ids: list[int], *mentions: Sql) -> Iterator[Found]:
        """Those of these messages that match."""
        these = MessageTable.id.in_(among(ids))
        # As one value, the conditions cannot lure SQLite into an index of theirs.
        matches = [fn.coalesce(condition, False) for condition in self._conditions()]
        yield Found(self._ids(self._select(*mentions).where(these, *matches)), 1.0)

    def _scan(self, *mentions: Sql) -> Iterator[Found]:
        if self._filter.ids:
            yield from self._among([*self._filter.ids], *mentions)
            return
        table = MessageTable
        first, last = (
            self._database.select(table.select(end(table.id)))[0][0] for end in (fn.min, fn.max)
        )
        in_stretch = table.id.between(SQL(":bottom"), SQL(":top"))
        query = self._select(*mentions).where(in_stretch, *self._conditions())
        sql, parameters = query.sql()
        stretch = STRETCH_WITH_BODIES if mentions else STRETCH
        for top in range(last or 0, (first or 1) - 1, -stretch):
            bottom = max(top - stretch + 1, first)
            ids = self._database.value(
                sql.replace(":bottom", str(bottom)).replace(":top", str(top)), parameters
            )
            yield Found(_newest_first(ids), (last - bottom + 1) / (last - first + 1))

    def _select(self, *mentions: Sql) -> Sql:
        """A query that gives one row, since APSW takes the GIL for each."""
        query = MessageTable.select(fn.json_group_array(MessageTable.id))
        if not mentions:
            return query
        on = BodyTable.message == MessageTable.id
        return query.join(BodyTable, JOIN.LEFT_OUTER, on=on).where(*mentions)

    def _ids(self, query: Sql) -> list[int]:
        return _newest_first(self._database.select(query)[0][0])

    def _conditions(self) -> list[Sql]:
        """Names all the columns of an index that can help, so that a stretch is a range in it."""
        filter, table = self._filter, MessageTable
        conditions = []
        if filter.states or filter.queue or filter.local_node is not None:
            states = filter.states or frozenset(State)
            stored = {State.PENDING if state is State.PROCESSING else state for state in states}
            nodes = TallyTable.select(TallyTable.local_node)
            conditions += [
                table.state.in_(sorted(stored)),
                table.queue.in_([filter.queue] if filter.queue else [*Queue]),
                table.local_node.in_(nodes if filter.local_node is None else [filter.local_node]),
            ]
            if (State.PENDING in states) != (State.PROCESSING in states):
                conditions.append(STATE.in_(sorted(states)))
        if filter.type or filter.channel:
            pairs = Browsing(self._database).types_and_channels()
            conditions += [
                table.type.in_(among({filter.type or type for type, _ in pairs})),
                table.channel.in_(among({filter.channel or channel for _, channel in pairs})),
            ]
        if filter.ids:
            conditions.append(table.id.in_(among(filter.ids)))
        if filter.cause:
            conditions.append(fn.coalesce(table.cause, "") == filter.cause)
        if filter.since is not None:
            conditions.append(table.updated >= filter.since)
        if filter.until is not None:
            conditions.append(table.created < filter.until)
        return conditions


def _newest_first(ids: str) -> list[int]:
    return sorted(codec.decode(ids), reverse=True)
