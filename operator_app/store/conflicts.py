"""The conflicts that the operator has yet to settle."""

from collections.abc import Collection

from msgspec import Struct

from operator_app.core.clock import Clock
from operator_app.core.conflicts import Conflict, ConflictKind
from operator_app.core.references import Ref
from operator_app.store.database import Database, each


class OpenConflict(Struct):
    id: int
    local_node: str
    ref: Ref
    created: float
    conflict: Conflict


class Conflicts:
    def __init__(self, database: Database, clock: Clock, local_node: str) -> None:
        self._database = database
        self._clock = clock
        self._local_node = local_node

    def add(self, row: int, type: str, conflict: Conflict) -> None:
        """Adds a conflict of the object with this row, unless the home has shown it already."""
        c = conflict
        is_rare = c.kind is not ConflictKind.BOTH_EDITED  # of these the latest says all
        self._database.run(
            """DELETE FROM conflict WHERE object = ? AND settled IS NULL AND field = ? AND kind = ?
            AND other_node = ? AND (? OR their_version = ?)""",
            (row, c.field, c.kind, c.other_node, is_rare, c.their_version),
        )
        self._database.run(
            """INSERT OR IGNORE INTO conflict (local_node, object, type, field, kind, other_node,
                ours, theirs, ours_is_kept, their_version, token, created)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
            (
                *(self._local_node, row, type, c.field, c.kind, c.other_node, c.ours, c.theirs),
                *(c.ours_is_kept, c.their_version, c.token, self._clock.now()),
            ),
        )

    def note_agreement(self, row: int, field: str) -> None:
        """Settles a first meeting's conflict over a field in which both sides now agree."""
        self._database.run(
            """UPDATE conflict SET settled = ?
            WHERE object = ? AND settled IS NULL AND field = ? AND kind = ?""",
            (self._clock.now(), row, field, ConflictKind.FIRST_MEETING),
        )

    def settle(self, ids: Collection[int]) -> int:
        return self._database.run(
            """UPDATE conflict SET settled = ?
            WHERE id IN (SELECT value FROM json_each(?)) AND settled IS NULL""",
            (self._clock.now(), each(ids)),
        )

    def open(self) -> list[OpenConflict]:
        """Those of the whole home, the oldest first."""
        rows = self._database.rows(
            """SELECT conflict.id, conflict.local_node, object.type, local_id, created,
                kind, field, other_node, ours, theirs, ours_is_kept, their_version
            FROM conflict JOIN object ON object.id = conflict.object
            WHERE settled IS NULL ORDER BY conflict.id"""
        )
        return [
            OpenConflict(
                id,
                local_node,
                (type, local_id),
                created,
                Conflict(
                    kind=ConflictKind(kind),
                    field=field,
                    other_node=other,
                    ours=ours,
                    theirs=theirs,
                    ours_is_kept=bool(kept),
                    their_version=version,
                ),
            )
            for id, local_node, type, local_id, created, *rest in rows
            for kind, field, other, ours, theirs, kept, version in [rest]
        ]
