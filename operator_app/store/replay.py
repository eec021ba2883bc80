"""Does a node's finished work once more, for a local system or another node that was restored."""

from collections.abc import Collection, Mapping

from peewee import Expression, fn

from operator_app.core.causes.exchange import ALREADY_TAKEN
from operator_app.core.references import Ref
from operator_app.core.states import Queue, State
from operator_app.core.system import Change
from operator_app.store import Store
from operator_app.store.models import MessageTable, ObjectTable
from operator_app.store.text_search import Sql, among


class Replay:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._database = store.database

    def types(self) -> set[str]:
        """Of all objects that the exchange has met."""
        return {type for (type,) in self._database.select(self._objects("type").distinct())}

    def deletions(self) -> list[Change]:
        """Those that this node has sent."""
        query = self._objects("type", "local_id")
        query = query.where(ObjectTable.deleted, ObjectTable.sent_digest.is_null(False))
        return [Change(type, id, deleted=True) for type, id in self._database.select(query)]

    def sent_since(self, since: float) -> list[Change]:
        query = self._objects("type", "local_id", "deleted")
        query = query.where(ObjectTable.id.in_(self._done(since, Queue.OUTBOX)))
        return [Change(type, id, bool(gone)) for type, id, gone in self._database.select(query)]

    def count_applied(self, since: float) -> int:
        return self._database.count(self._applied(since))

    def touched_since(self, since: float) -> Mapping[Ref, tuple[int, bytes | None]]:
        """The row and the digest in force of each object that came in or went out."""
        query = self._objects("type", "local_id", "id", "digest")
        query = query.where(ObjectTable.id.in_(self._done(since, Queue.INBOX, Queue.OUTBOX)))
        return {(type, id): (row, digest) for type, id, row, digest in self._database.select(query)}

    def apply_since(self, since: float, stale: Collection[int], gone: Mapping[int, str]) -> int:
        """Reopens what was applied; counts the messages.

        `stale` objects are not in the system as last seen. Of those, the `gone` ones are not there
        at all, and come with the id to make them under.
        """
        database, message, object = self._database, MessageTable, ObjectTable
        applied = self._applied(since)
        with database.write():
            # What refers to an object that is gone waits until it has been written again.
            database.run_values(
                """UPDATE object SET local_id = column2, present = 0, promised = 0, deleted = 0,
                    digest = NULL, version = NULL
                FROM ({values}) WHERE id = column1""",
                [*gone.items()],
            )
            # Back to the first version that won: each message then meets what it met before.
            turn = fn.row_number().over([message.object], [message.updated, message.place])
            won = applied.select(
                message.object, message.version, message.sender, turn.alias("turn")
            )
            won = won.where(message.problem.is_null(), message.version.is_null(False)).alias("won")
            rewind = object.update(version=won.c.version, source=won.c.sender).from_(won)
            rewind = rewind.where(
                won.c.object == object.id, won.c.turn == 1, object.id.in_(among(stale))
            )
            database.run(*rewind.sql())
            # What the system holds of them is no edit.
            forget = object.update(digest=None, field_versions=None)
            database.run(*forget.where(object.id.in_(among(stale))).sql())
            self._store.bases.write(dict.fromkeys(stale))
            ids = [id for (id,) in database.select(applied)]
            # Their keys are among the seen ones by now, which must not make them repeats.
            checked = message.update(unchecked=False)
            database.run(*checked.where(message.id.in_(among(ids)), message.unchecked).sql())
            return self._store.moves.apply_again(ids)

    def _objects(self, *columns: str) -> Sql:
        query = ObjectTable.select(*(getattr(ObjectTable, name) for name in columns))
        return query.where(ObjectTable.local_node == self._store.local_node)

    def _done(self, since: float, *queues: Queue) -> Sql:
        """Selects the object of each message."""
        table = MessageTable
        return table.select(table.object).where(
            table.state == State.DONE,
            table.queue.in_(queues),
            table.local_node == self._store.local_node,
            table.updated >= since,
        )

    def _applied(self, since: float) -> Sql:
        """Selects the id of each message."""
        code = Expression(MessageTable.problem, "->>", "code")
        query = self._done(since, Queue.INBOX).select(MessageTable.id)
        return query.where(fn.coalesce(code, "") != ALREADY_TAKEN.code)
