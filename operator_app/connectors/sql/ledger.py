"""The exchange's own two tables: the keys of applied messages, and the changes to send."""

from collections.abc import Collection, Mapping

from operator_app.connectors.sql.columns import Text, Whole
from operator_app.connectors.sql.dialect import Dialect, Table
from operator_app.connectors.sql.script import APPLIED, CHANGES, own_tables
from operator_app.core import codec
from operator_app.core.references import Ref
from operator_app.core.system import Change

_KEY = Text(name="key", declared="text", base="text")
_WRITTEN = Text(name="written", declared="text", base="text")
_SEQUENCE = Whole(name="sequence", declared="bigint", base="bigint")
_APPLIED = Table(APPLIED, APPLIED, {"key": _KEY, "written": _WRITTEN}, [_KEY], {})
_CHANGES = Table(CHANGES, CHANGES, {"sequence": _SEQUENCE}, [_SEQUENCE], {})


class Ledger:
    def __init__(self, dialect: Dialect, *, sqlite: bool) -> None:
        self._dialect = dialect
        self._definitions = own_tables(sqlite=sqlite)

    def create(self) -> None:
        """Makes what is missing. A user who may not create tables gets by if they are there."""
        for name, definition in self._definitions.items():
            if self._dialect.describe("", name) is None:
                self._dialect.run(definition)
            self._dialect.run(f"SELECT 1 FROM {name} LIMIT 0")

    def applied(self, keys: Collection[str]) -> dict[str, list[Ref]]:
        digests = {_digest(key): key for key in keys}
        rows = self._dialect.rows_with(_APPLIED, _KEY, list(digests), [_KEY, _WRITTEN])
        return {
            digests[digest]: [(type, id) for type, id in codec.decode(written)]
            for digest, written in rows
        }

    def record(self, written: Collection[tuple[str, list[Ref]]]) -> None:
        """Fails on a key that is there, so two transactions cannot both apply one message."""
        rows = [{"key": _digest(key), "written": codec.encode_text(refs)} for key, refs in written]
        self._dialect.insert(_APPLIED, rows)

    def changes(self, after: int, limit: int) -> Mapping[int, Change]:
        """Rows leave the table one by one, so no mark is kept that a late commit could miss."""
        rows = self._dialect.run(
            f"SELECT sequence, type, id, deleted FROM {CHANGES} "
            f"WHERE sequence > {after:d} ORDER BY sequence LIMIT {limit:d}"
        )
        return {
            sequence: Change(type, str(id), bool(deleted))
            for sequence, type, id, deleted in rows.fetchall()
        }

    def forget(self, sequences: Collection[int]) -> None:
        self._dialect.delete(_CHANGES, _SEQUENCE, sequences)

    def last_change(self) -> int:
        [(last,)] = self._dialect.run(f"SELECT max(sequence) FROM {CHANGES}").fetchall()
        return last or 0

    def forget_echoes(self, after: int, written: Collection[Ref]) -> None:
        """Takes back what triggers registered for our own writes, but not for side effects."""
        registered = self._dialect.run(
            f"SELECT sequence, type, id FROM {CHANGES} WHERE sequence > {after:d}"
        )
        if echoes := [at for at, type, id in registered.fetchall() if (type, id) in written]:
            self.forget(echoes)


def _digest(key: str) -> str:
    """A key can be longer than an index allows."""
    return codec.digest(key.encode()).hex()
