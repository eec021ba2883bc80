"""Messages as the operator sees them."""

from collections.abc import Collection, Sequence

import msgspec
from msgspec import Raw, Struct

from operator_app.core import codec
from operator_app.core.naming import NAME_FIELDS, name_in
from operator_app.core.problems import Problem
from operator_app.core.references import Ref
from operator_app.core.states import Actor, Queue, State
from operator_app.store.database import Database, each
from operator_app.store.messages import Blocked, unpack

NAMED_UP_TO = 65_536  # bytes of a body that is still read for its object's name
LONGEST_NAME = 200

# For a query that joins `body` and `record`: an object's content, and that where it is small.
CONTENT = """coalesce(body.content, CAST('{"data":' || record.content || '}' AS BLOB))"""
NAMING = f"""iif(coalesce(length(body.content), length(record.content)) <= {NAMED_UP_TO},
    {CONTENT}, NULL)"""


class Row(Struct, gc=False, rename={"sender": "node", "blocked": "held"}):
    """A message in a list. In JSON its fields keep the names that the commands document."""

    id: int
    queue: Queue
    state: State
    channel: str
    sender: str
    type: str
    subject: str
    key: str | None
    version: str | None
    attempts: int
    created: float
    updated: float
    due: float | None
    blocked: Blocked
    deleted: bool
    whole: bool
    object: int | None
    copy_of: int | None
    problem: Problem | None
    size: int | None  # of its body
    local_node: str
    name: str = ""  # what a person would call its object


class Step(Struct, gc=False):
    """One line of a message's history."""

    at: float
    actor: Actor
    state: State
    problem: Problem | None


class _Carrier(Struct, gc=False):
    data: dict[str, Raw] | None = None


_decode_row = msgspec.json.Decoder(Row).decode
_decode_carrier = msgspec.json.Decoder(_Carrier).decode
_PLAIN = (
    """id queue state channel node type subject key version attempts object copy_of local_node"""
)
_ROW = f"""json_object({", ".join(f"'{name}', message.{name}" for name in _PLAIN.split())},
    'created', created, 'updated', updated, 'due', due, 'held', iif(open, held, 0),
    'deleted', json(iif(deleted, 'true', 'false')), 'whole', json(iif(whole, 'true', 'false')),
    'problem', json(problem), 'size', length(body.content))"""


class Browsing:
    def __init__(self, database: Database) -> None:
        self._database = database

    def rows(self, ids: Sequence[int]) -> list[Row]:
        """Those that still exist, in the order asked for."""
        found = {}
        for json, content in self._database.rows(
            f"""SELECT {_ROW}, {NAMING}
            FROM message LEFT JOIN body ON body.message = id
            LEFT JOIN record ON queue = 'changes' AND record.object = message.object
            WHERE id IN (SELECT value FROM json_each(?))""",
            (each(ids),),
        ):
            row = _decode_row(json)
            row.name = name_in_body(content)
            found[row.id] = row
        return [found[id] for id in ids if id in found]

    def body(self, id: int, limit: int) -> bytes | None:
        """The first `limit` bytes."""
        content: bytes | None = self._database.value(
            "SELECT coalesce(substr(content, 1, ?), x'') FROM body WHERE message = ?", (limit, id)
        )
        return content

    def history(self, id: int) -> list[Step]:
        rows = self._database.rows(
            "SELECT at, actor, state, problem FROM attempt WHERE message = ? ORDER BY number", (id,)
        )
        return [Step(at, Actor(by), State(state), unpack(why)) for at, by, state, why in rows]

    def neighbours(self, id: int) -> tuple[int | None, int]:
        """The first open message of its key, unless that is itself, and how many are behind it."""
        rows = self._database.rows(
            """SELECT
                (SELECT id FROM message WHERE lane = own.lane AND open AND place < own.place
                    ORDER BY place LIMIT 1),
                (SELECT count(*) FROM message WHERE lane = own.lane AND open AND place > own.place)
            FROM message AS own WHERE id = ? AND open""",
            (id,),
        )
        return rows[0] if rows else (None, 0)

    def copies(self, id: int) -> list[int]:
        rows = self._database.rows("SELECT id FROM message WHERE copy_of = ?", (id,))
        return [copy for (copy,) in rows]

    def waits(self, id: int) -> bool:
        return bool(self._database.value("SELECT 1 FROM wait WHERE message = ? AND wakes", (id,)))

    def bringer(self, ref: Ref) -> int | None:
        """The inbox message that would bring this object, were it not held up itself."""
        id: int | None = self._database.value(
            """SELECT min(id) FROM message INDEXED BY message_subject
            WHERE type = ? AND subject = ? AND queue = 'inbox' AND open""",
            ref,
        )
        return id

    def about(self, object: int | None, names: Collection[tuple[str, str, str]]) -> list[int]:
        """The messages of an object, and those that came under one of its (node, type, id)."""
        ids = self._database.value(
            """SELECT json_group_array(id) FROM (
                SELECT id FROM message WHERE object = ?
                UNION SELECT message.id FROM json_each(?) AS names
                CROSS JOIN message INDEXED BY message_subject ON subject = value ->> 2
                    AND message.type = value ->> 1 AND node = value ->> 0 AND object IS NULL)""",
            (object, each(names)),
        )
        return sorted(codec.decode(ids))

    def types_and_channels(self) -> list[tuple[str, str]]:
        """Each pair that has messages. It jumps through the index, whatever their number."""
        return self._database.rows(
            """WITH RECURSIVE pair(id) AS (
                SELECT (SELECT id FROM message ORDER BY type, channel LIMIT 1)
                UNION ALL SELECT coalesce(
                    (SELECT id FROM message WHERE type = last.type AND channel > last.channel
                        ORDER BY channel LIMIT 1),
                    (SELECT id FROM message WHERE type > last.type ORDER BY type, channel LIMIT 1))
                FROM pair JOIN message AS last USING (id))
            SELECT type, channel FROM pair JOIN message USING (id)"""
        )

    def places_of_copies(self) -> dict[int, int]:
        """Every other message's place in the order of its key is its id."""
        return dict(self._database.rows("SELECT id, place FROM message WHERE copy_of IS NOT NULL"))


def name_in_body(body: bytes | None) -> str:
    try:
        fields = _decode_carrier(body or b"{}").data or {}
        named = {name: codec.decode(fields[name]) for name in fields if name.lower() in NAME_FIELDS}
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return ""
    return name_in(named)[:LONGEST_NAME]
