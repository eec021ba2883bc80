"""PostgreSQL. Rows travel as JSON, a whole batch in one statement."""

import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import peewee
from psycopg.pq import TransactionStatus

from operator_app.connectors.sql import columns as kinds
from operator_app.connectors.sql.columns import Column
from operator_app.connectors.sql.dialect import Dialect, ForeignKey, Row, Table, quoted
from operator_app.core import codec

_COLUMNS = """
    SELECT a.attname, format_type(a.atttypid, a.atttypmod), format_type(b.type, -1),
        format_type(b.type, b.modifier), a.attgenerated <> '',
        CASE WHEN a.attidentity <> ''
            THEN format(
                'nextval(%%L)', pg_get_serial_sequence(a.attrelid::regclass::text, a.attname))
            ELSE coalesce(pg_get_expr(d.adbin, d.adrelid), '') END,
        EXISTS (SELECT FROM pg_index WHERE indrelid = a.attrelid AND indkey[0] = a.attnum),
        array_position(k.conkey, a.attnum)
    FROM pg_attribute a
    JOIN pg_type t ON t.oid = a.atttypid
    CROSS JOIN LATERAL (
        SELECT coalesce(nullif(t.typbasetype, 0), t.oid), greatest(t.typtypmod, a.atttypmod)
    ) b (type, modifier)
    LEFT JOIN pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
    LEFT JOIN pg_constraint k ON k.conrelid = a.attrelid AND k.contype = 'p'
    WHERE a.attrelid = to_regclass(%s) AND a.attnum > 0 AND NOT a.attisdropped
    ORDER BY a.attnum
"""
_FOREIGN_KEYS = """
    SELECT a.attname, n.nspname, pg_table_is_visible(t.oid), t.relname, f.attname
    FROM pg_constraint k
    JOIN pg_attribute a ON a.attrelid = k.conrelid AND a.attnum = k.conkey[1]
    JOIN pg_attribute f ON f.attrelid = k.confrelid AND f.attnum = k.confkey[1]
    JOIN pg_class t ON t.oid = k.confrelid
    JOIN pg_namespace n ON n.oid = t.relnamespace
    WHERE k.conrelid = to_regclass(%s) AND k.contype = 'f' AND cardinality(k.conkey) = 1
        AND NOT t.relispartition
"""
# Handlers that lock the same rows in different orders would deadlock, so they take turns.
# A cursor WITH HOLD is run at COMMIT, and this one fails: only its closing allows a commit.
_GUARD = """
    SELECT pg_advisory_xact_lock(hashtext('exchange-operator'), 0);
    DECLARE commit_guard CURSOR WITH HOLD FOR SELECT 1 / floor(random())::integer
"""
_SAVEPOINT = "SET CONSTRAINTS ALL DEFERRED; SAVEPOINT {}"
_BAD_DATA = ("22", "23502", "23514")  # a value's form or size, NOT NULL, CHECK


class _Spare(threading.local):
    """A savepoint with nothing written since. It is set in the trip that ends the one before."""

    name = ""

    def take(self) -> str:
        name, self.name = self.name, ""
        return name


class Postgres(Dialect):
    peewee_class = peewee.PostgresqlDatabase
    begin_reading = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
    elements = "json_array_elements(%s)"

    def __init__(self, database: peewee.Database) -> None:
        super().__init__(database)
        self._spare = _Spare()

    def name(self, *names: str) -> str:
        return quoted(*names).replace("%", "%%")

    def run(self, sql: str, *params: Any) -> Any:
        # A plan kept from when a table was empty would go on scanning it whole as it grows.
        self.database.connection().prepare_threshold = None
        return super().run(sql, *params)

    def describe(self, schema: str, name: str) -> Table | None:
        described = self.run(_COLUMNS, quoted(schema, name)).fetchall()
        if not described:
            return None
        columns = {row[0]: _column(*row[:-1]) for row in described}
        primary_key = [
            columns[name] for _, name in sorted((r[-1], r[0]) for r in described if r[-1])
        ]
        foreign_keys = {
            column: ForeignKey((home, "") if visible else (home,), *target)
            for column, home, visible, *target in self.run(_FOREIGN_KEYS, quoted(schema, name))
        }
        return Table(name, self.name(schema, name), columns, primary_key, foreign_keys)

    def among(self, column: Column) -> str:
        values = f"SELECT value::{column.base} FROM json_array_elements_text(%s)"
        # ANY leads the planner to the index, but without one it compares each row with each value.
        test = f"= ANY(ARRAY({values}))" if column.indexed else f"IN ({values})"
        return f"{self.name(column.name)} {test}"

    def cast_to(self, column: Column) -> str:
        return f"::{column.base}"

    def select(
        self, table: Table, columns: Sequence[Column], tail: str, *params: Any
    ) -> list[Sequence[Any]]:
        values = ", ".join(column.read_as.format(self.name(column.name)) for column in columns)
        rows = f"ARRAY(SELECT ROW({values}) FROM {table.sql} {tail})"
        (json,) = self.run(f"SELECT to_json({rows})::text", *params).fetchone()
        return [tuple(row.values()) for row in codec.decode(json)]

    def insert(self, table: Table, rows: Sequence[Row]) -> None:
        names = ", ".join(map(self.name, rows[0]))
        self.run(
            f"INSERT INTO {table.sql} ({names}) OVERRIDING SYSTEM VALUE "
            f"SELECT * FROM {self._given(table, rows[0])}",
            codec.encode_text(rows),
        )

    def update(self, table: Table, key: Column, rows: Sequence[Row]) -> None:
        id = self.name(key.name)
        names = [self.name(name) for name in rows[0] if name != key.name]
        changes = ", ".join(f"{name} = given.{name}" for name in names)
        self.run(
            f"UPDATE {table.sql} AS stored SET {changes} FROM {self._given(table, rows[0])} "
            f"WHERE stored.{id} = given.{id} AND stored.{self.among(key)}",  # favours the index
            codec.encode_text(rows),
            codec.encode_text([row[key.name] for row in rows]),
        )

    def _given(self, table: Table, row: Row) -> str:
        columns = (f"{self.name(n)} {table.columns[n].declared.replace('%', '%%')}" for n in row)
        return f"json_to_recordset(%s) AS given ({', '.join(columns)})"

    def new_ids(self, table: Table, key: Column, count: int) -> list[str]:
        maker = key.maker.replace("%", "%%")
        made = self.run(f"SELECT ({maker})::text FROM generate_series(1, %s)", count)
        return [id for (id,) in made.fetchall()]

    def in_transaction(self) -> bool:
        status = self.database.connection().pgconn.transaction_status
        return status in (TransactionStatus.INTRANS, TransactionStatus.INERROR)

    @contextmanager
    def writing(self) -> Iterator[None]:
        # The home is told "done" after the commit, whatever the server's default durability.
        self.run(
            "BEGIN ISOLATION LEVEL READ COMMITTED; "
            "SELECT set_config('synchronous_commit', 'local', true) "
            "WHERE current_setting('synchronous_commit') = 'off'"
        )
        try:
            yield
        finally:
            self._spare.take()

    @contextmanager
    def reading(self, *, snapshot: bool = False) -> Iterator[None]:
        if not self._spare.name:
            with super().reading(snapshot=snapshot):
                yield
            return
        try:
            yield
        finally:
            if self.database.connection().pgconn.transaction_status == TransactionStatus.INERROR:
                self.run(f"ROLLBACK TO {self._spare.name}")

    def begin_savepoint(self, name: str) -> None:
        if self._spare.take() != name:
            self.run(_SAVEPOINT.format(name))

    def end_savepoint(self, name: str) -> None:
        self.run(f"SET CONSTRAINTS ALL IMMEDIATE; RELEASE {name}; {_SAVEPOINT.format(name)}")
        self._spare.name = name

    def guard(self) -> None:
        spare = self._spare.take()  # a guard inside it would be undone with the next message
        self.run(f"RELEASE {spare}; {_GUARD}" if spare else _GUARD)

    def end_guard(self) -> None:
        self.run("CLOSE commit_guard")

    def blames_data(self, error: BaseException) -> bool:
        return (getattr(error, "sqlstate", None) or "").startswith(_BAD_DATA)


class _Bytea(kinds.Binary):
    def store(self, value: Any) -> Any:
        return f"\\x{super().store(value).hex()}"


def _column(
    name: str, declared: str, base: str, sized: str, computed: bool, maker: str, indexed: bool
) -> Column:
    common: dict[str, Any] = {"name": name, "declared": declared, "base": base}
    common |= {"computed": computed, "maker": maker, "indexed": indexed}
    sizes = [int(size) for size in re.findall(r"-?\d+", sized)]
    match base:
        case "text" | "character varying" | "bpchar":
            return kinds.Text(**common, length=sizes[0] if sizes else None, read_as="{}::text")
        case "smallint" | "integer" | "bigint":
            return kinds.Whole(**common, bits={"smallint": 16, "integer": 32, "bigint": 64}[base])
        case "numeric" if sizes:
            return kinds.Numeric(**common, precision=sizes[0], scale=sizes[1])
        case "numeric":
            return kinds.Numeric(**common)
        case "money":
            return kinds.Numeric(**common, precision=19, scale=2, read_as="{}::numeric")
        case "real" | "double precision":
            return kinds.Floating(**common, single=base == "real")
        case "date":
            return kinds.Moment(**common, has_time=False)
        case "timestamp without time zone" | "timestamp with time zone":
            return kinds.Moment(**common, has_zone="without" not in base)
        case "bytea":
            return _Bytea(**common, read_as="translate(encode({}, 'base64'), chr(10), '')")
    plain = {"uuid": kinds.Uuid, "boolean": kinds.Boolean, "json": kinds.Json, "jsonb": kinds.Json}
    return plain.get(base, Column)(**common)
