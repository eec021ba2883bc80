"""Tells what waits in a node's inbox, by type and by object."""

from peewee import fn

from operator_app.core.states import WAITING, Queue
from operator_app.store.database import Database
from operator_app.store.models import MessageTable
from operator_app.store.text_search import Sql, unindexed


class Backlog:
    def __init__(self, database: Database, local_node: str) -> None:
        self._local_node = local_node
        self._database = database

    def count(self, type: str) -> int:
        return self._database.count(self._waiting(type))

    def objects(self, type: str) -> list[list[int]]:
        """For each of a sender's objects, the ids of its waiting messages, but for deletions."""
        table = MessageTable
        query = self._waiting(type).select(table.sender, table.subject, table.id)
        objects: dict[tuple[str, str], list[int]] = {}
        for sender, subject, id in self._database.select(
            query.where(~table.deleted).order_by(table.place)
        ):
            objects.setdefault((sender, subject), []).append(id)
        return list(objects.values())

    def latest(self, *types: str) -> int | None:
        """The newest message of one of these types, in any queue and state."""
        table = MessageTable
        query = table.select(fn.max(table.id)).where(
            table.type.in_(types), unindexed(table.local_node) == self._local_node
        )
        ((id,),) = self._database.select(query)
        return int(id) if id else None

    def _waiting(self, type: str) -> Sql:
        table = MessageTable
        return table.select().where(
            table.state.in_(sorted(WAITING)),
            table.queue == Queue.INBOX,
            table.local_node == self._local_node,
            unindexed(table.type) == type,
        )
