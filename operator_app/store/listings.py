"""The ID map, the objects and the journal, as lists that can be searched."""

from collections.abc import Iterator
from contextlib import closing
from itertools import starmap
from typing import Any

from peewee import SQL, Select

from operator_app.core.listed import Event, Link, Listed, NamedLink
from operator_app.core.problems import Translate
from operator_app.core.states import Actor
from operator_app.store.browsing import CONTENT, NAMING, name_in_body
from operator_app.store.database import Database, each
from operator_app.store.messages import unpack
from operator_app.store.text_search import Columns, Sql, contains, joined, spellings, tells_of

_link, _object, _journal = Columns("link"), Columns("object"), Columns("journal")
_LINKS = "link CROSS JOIN object ON object.id = link.object"
_LINK_KEY = (_link.remote_id, _link.node, _link.remote_type)
_LINK_COLUMNS = (_link.node, _link.remote_type, _link.remote_id, _object.type, _object.local_id)
_WITH_CONTENT = """LEFT JOIN record ON record.object = object.id LEFT JOIN body ON body.message = (
    SELECT max(id) FROM message WHERE record.object IS NULL AND message.object = object.id
    AND +queue != 'changes' AND NOT message.deleted)"""


class Listings:
    def __init__(self, database: Database) -> None:
        self._database = database

    def links(self, words: str, limit: int) -> list[NamedLink]:
        query = Select([SQL(f"{_LINKS} {_WITH_CONTENT}")], (*_LINK_COLUMNS, SQL(NAMING)))
        query, text = query.order_by(*_LINK_KEY).limit(limit), joined(*_LINK_COLUMNS, SQL(CONTENT))
        rows = self._matching(query, words, _link.object, text)
        return [NamedLink(Link(*link), name_in_body(body)) for *link, body in rows]

    def every_link(self) -> Iterator[Link]:
        """From one snapshot, in an order that reads well in a spreadsheet."""
        query = Select([SQL(_LINKS)], _LINK_COLUMNS).order_by(*_LINK_COLUMNS[:3])
        with self._database.reader() as connection, closing(connection.cursor()) as cursor:
            yield from starmap(Link, cursor.execute(*query.sql()))

    def count_links(self) -> int:
        count: int = self._database.value("SELECT count(*) FROM link")
        return count

    def objects(self, type: str, words: str, limit: int) -> list[Listed]:
        """The newest first. The words are also looked for in each object's latest content."""
        columns = (_object.type, _object.local_id, _object.deleted, SQL(NAMING))
        query = Select([SQL(f"object {_WITH_CONTENT}")], columns)
        query = query.order_by(_object.id.desc()).limit(limit)
        if type:
            query = query.where(_object.type == type)
        text = joined(_object.local_id, SQL(CONTENT))
        return [
            Listed(type, id, bool(deleted), name_in_body(body))
            for type, id, deleted, body in self._matching(query, words, _object.id, text)
        ]

    def journal(
        self, words: str, actor: Actor | None, limit: int, translate: Translate
    ) -> list[Event]:
        """The newest first."""
        query = Select([SQL("journal")], [SQL("id, actor, about, count, first, last, problem")])
        if actor:
            query = query.where(_journal.actor == actor)
        if words:
            query = query.where(
                contains(_journal.about, words) | tells_of(_journal.problem, words, translate)
            )
        rows = self._database.select(query.order_by(_journal.id.desc()).limit(limit))
        return [
            Event(id, Actor(by), about, count, first, last, problem)
            for id, by, about, count, first, last, packed in rows
            if (problem := unpack(packed))
        ]

    def _matching(self, query: Sql, words: str, object: Sql, text: Sql) -> list[Any]:
        """A whole id, at any node, finds its object at once. Other words take a scan."""
        if not words:
            return self._database.select(query)
        named = SQL(
            """(SELECT id FROM object WHERE local_id IN (SELECT value FROM json_each(?))
            UNION SELECT object FROM link WHERE remote_id IN (SELECT value FROM json_each(?)))""",
            [each(spellings(words))] * 2,
        )
        return self._database.select(query.where(object.in_(named))) or self._database.select(
            query.where(contains(text, words))
        )
