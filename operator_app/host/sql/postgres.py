"""PostgreSQL. Rows travel as JSON, a whole batch in one statement."""

import re
import threading
import time
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote, urlsplit

import peewee
from psycopg.pq import TransactionStatus

from operator_app.core import codec
from operator_app.core.causes.database import SQL_AWAY, SQL_BUSY, SQL_SILENT
from operator_app.core.problems import Trouble
from operator_app.host.secrets import Secrets
from operator_app.host.sql import dialect
from operator_app.host.sql.columns import Column, Json
from operator_app.host.sql.dialect import Dialect, Syntax, driver_error, literal, quoted, reason_of
from operator_app.host.sql.postgres_columns import column_of_type
from operator_app.host.sql.postgres_connection import PostgresDatabase, ReplyTimer
from operator_app.host.sql.tables import (
    APPLIED,
    CHANGES,
    EDITED,
    WAS,
    ForeignKey,
    Installation,
    Row,
    Rows,
    Rule,
    Table,
    Violation,
    Watched,
)

REPLY_TIMEOUT = 40.0  # seconds
BULK_REPLY_TIMEOUT = 1800.0
SPARE_IDS_KEPT = 10.0  # seconds; older ones would put a new row far back among the others
NAME_BYTES = 63  # PostgreSQL cuts longer names

# SQLSTATE classes and codes: connection, login, no such database, resources, shutdown, disk,
# a standby that takes no writes.
_AWAY = ("08", "28", "3D", "53", "57P", "58", "25006")
_BUSY = ("40", "55P03", "57014")  # deadlock, lock timeout, statement timeout
_LOCKED = ("55P03", "40P01")
_RULES = {
    "22": Rule.VALUE,
    "23001": Rule.FOREIGN_KEY,
    "23502": Rule.NOT_NULL,
    "23503": Rule.FOREIGN_KEY,
    "23505": Rule.UNIQUE,
    "23514": Rule.CHECK,
    "42501": Rule.RIGHTS,
}

_TABLE = """
    SELECT oid, relkind IN ('r', 'p', 'v') AND has_table_privilege(oid, 'SELECT'),
        relkind IN ('r', 'p') AND has_any_column_privilege(oid, 'UPDATE'),
        row_security_active(oid) AND NOT coalesce((
            SELECT bool_and(polpermissive) AND bool_or(pg_get_expr(polqual, polrelid) = 'true')
            FROM pg_policy WHERE polrelid = c.oid AND polcmd IN ('r', '*') AND EXISTS (
                SELECT FROM unnest(polroles) r WHERE r = 0 OR pg_has_role(nullif(r, 0), 'USAGE'))
        ), false)
    FROM pg_class c WHERE oid = to_regclass(%s)
"""
_COLUMNS = """
    SELECT a.attname AS name, format_type(a.atttypid, a.atttypmod) AS declared,
        format_type(b.type, -1) AS base, format_type(b.type, b.modifier) AS sized,
        CASE WHEN EXISTS (SELECT FROM pg_enum WHERE enumtypid = b.type AND enumlabel = '')
            THEN 'empty label' ELSE b.category::text END AS category,
        a.attgenerated <> '' AS computed, a.attidentity <> 'a' AS updatable,
        NOT a.attnotnull AS nullable,
        CASE WHEN a.attidentity <> ''
            THEN format(
                'nextval(%%L)', pg_get_serial_sequence(a.attrelid::regclass::text, a.attname))
            ELSE coalesce(pg_get_expr(d.adbin, d.adrelid), '') END AS default,
        EXISTS (
            SELECT FROM pg_index WHERE indrelid = a.attrelid AND indkey[0] = a.attnum) AS indexed
    FROM pg_attribute a
    CROSS JOIN LATERAL (
        WITH RECURSIVE under (type, modifier) AS (
            SELECT a.atttypid, a.atttypmod
            UNION ALL SELECT typbasetype, greatest(typtypmod, modifier)
            FROM under JOIN pg_type ON oid = type AND typtype = 'd'
        )
        SELECT type, modifier, typcategory FROM under JOIN pg_type ON oid = type AND typtype <> 'd'
    ) b (type, modifier, category)
    LEFT JOIN pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
    WHERE a.attrelid = %s AND a.attnum > 0 AND NOT a.attisdropped
    ORDER BY a.attnum
"""
_UNIQUE = """
    SELECT c.relname, i.indisprimary, ARRAY(
        SELECT attname::text FROM pg_attribute
        WHERE attrelid = i.indrelid AND (
            attnum = ANY((i.indkey::int2[])[:i.indnkeyatts - 1])
            OR i.indexprs IS NOT NULL AND attnum IN (
                SELECT refobjsubid FROM pg_depend WHERE classid = 'pg_class'::regclass
                    AND objid = i.indexrelid AND refobjid = i.indrelid))
        ORDER BY array_position(i.indkey::int2[], attnum))
    FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid
    WHERE i.indrelid = to_regclass(%s) AND i.indisunique
"""
_CONSTRAINED = """
    SELECT attname FROM pg_constraint
    JOIN pg_attribute ON attrelid = conrelid AND attnum = ANY(conkey)
    WHERE conrelid = to_regclass(%s) AND conname = %s ORDER BY array_position(conkey, attnum)
"""
_FOREIGN_KEYS = """
    SELECT a.attname, n.nspname, pg_table_is_visible(t.oid), t.relname, f.attname
    FROM pg_constraint k
    JOIN pg_attribute a ON a.attrelid = k.conrelid AND a.attnum = k.conkey[1]
    JOIN pg_attribute f ON f.attrelid = k.confrelid AND f.attnum = k.confkey[1]
    JOIN pg_class t ON t.oid = k.confrelid
    JOIN pg_namespace n ON n.oid = t.relnamespace
    WHERE k.conrelid = %s AND k.contype = 'f' AND cardinality(k.conkey) = 1
        AND NOT t.relispartition
"""
# Whatever alters a table writes one of these rows of the catalogue anew.
_VERSION = """
    SELECT ARRAY(
        SELECT xmin::text FROM pg_class WHERE oid = ANY({0})
        UNION ALL SELECT xmin::text FROM pg_attribute WHERE attrelid = ANY({0}) AND attnum > 0
        UNION ALL SELECT xmin::text FROM pg_constraint WHERE conrelid = ANY({0})
        UNION ALL SELECT xmin::text FROM pg_index WHERE indrelid = ANY({0})
        UNION ALL SELECT xmin::text FROM pg_policy WHERE polrelid = ANY({0})
        ORDER BY 1)::text
"""
# The third column is the change table that the function finds through its own search path.
_TRIGGERS = r"""
    SELECT t.tgtype, p.prosrc || pg_get_triggerdef(t.oid), (
        SELECT c.oid = to_regclass(%s)
        FROM unnest(p.proconfig) setting,
            regexp_split_to_table(substring(setting, '^search_path=(.*)'), ',\s*')
                WITH ORDINALITY path (name, place)
        JOIN pg_namespace n
            ON quote_ident(n.nspname) = replace(name, '"$user"', quote_ident(current_user))
        JOIN pg_class c ON c.relnamespace = n.oid AND c.relname = 'exchange_changes'
        ORDER BY place LIMIT 1)
    FROM pg_trigger t JOIN pg_proc p ON p.oid = t.tgfoid
    WHERE t.tgrelid = to_regclass(%s) AND t.tgenabled IN ('O', 'A') AND NOT t.tgisinternal
"""
_ON_INSERT_DELETE_UPDATE = (4, 8, 16)  # bits of pg_trigger.tgtype
# The node and the database's owner must come to the same answer, so a role's own schema is last.
_OWN_SCHEMA = """SELECT n.nspname FROM unnest(
        ARRAY(SELECT nspname FROM pg_namespace n JOIN pg_class c ON c.relnamespace = n.oid
            WHERE c.oid IN (SELECT to_regclass(unnest(ARRAY[{tables}]::text[]))) ORDER BY 1)
        || 'public'::name
        || ARRAY(SELECT s FROM unnest(current_schemas(false)) s ORDER BY s = current_user)
    ) WITH ORDINALITY candidate (nspname, place)
    JOIN pg_namespace n USING (nspname)
    LEFT JOIN pg_class c ON c.relnamespace = n.oid AND c.relname = 'exchange_changes'
    ORDER BY c.oid IS NULL, place LIMIT 1"""
_NOW = "(extract(epoch FROM clock_timestamp()) * 1000)::bigint"
_OWN_TABLES = {
    APPLIED: """(
    key text COLLATE "C" PRIMARY KEY,
    written text NOT NULL,
    applied_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP
)""",
    CHANGES: f"""(
    sequence bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    type text NOT NULL,
    id text NOT NULL,
    deleted boolean NOT NULL DEFAULT false,
    {EDITED} bigint DEFAULT {_NOW}
)""",
}
# In two steps, so that the changes which are waiting get no false time.
_ADD_EDITED = f"""
BEGIN IF NOT EXISTS (
    SELECT FROM pg_attribute WHERE attrelid = '{CHANGES}'::regclass AND attname = '{EDITED}'
) THEN
    ALTER TABLE {CHANGES} ADD {EDITED} bigint;
    ALTER TABLE {CHANGES} ALTER {EDITED} SET DEFAULT {_NOW};
END IF; END
"""
_REGISTER = f"INSERT INTO {CHANGES} (type, id, deleted)"
# Handlers that lock the same rows in different orders would deadlock, so they take turns.
# A cursor WITH HOLD is run at COMMIT, and this one fails: only its closing allows a commit.
_GUARD = """
    SELECT pg_advisory_xact_lock(hashtext('exchange-operator'), 0);
    DECLARE commit_guard CURSOR WITH HOLD FOR SELECT 1 / floor(random())::integer
"""
_SAVEPOINT = "SET CONSTRAINTS ALL DEFERRED; SAVEPOINT {}"


class _PerThread(threading.local):
    """What is known about one thread's connection."""

    in_bulk = False
    spare = ""  # a savepoint with nothing written since, set in the trip that ended the one before

    def take_spare(self) -> str:
        name, self.spare = self.spare, ""
        return name


class Postgres(Dialect):
    peewee_class = peewee.PostgresqlDatabase
    now = _NOW
    elements = "json_array_elements(%s)"
    exact_number = "numeric"
    random_id = "gen_random_uuid()::text"
    syntax = Syntax(
        json="JSONB",
        decimal="NUMERIC",
        exact_number="NUMERIC",
        counted_id="BIGINT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY",
        table_options="",
        rows_of_json="jsonb_array_elements(convert_from(?, 'UTF8')::jsonb)",
        leading="",
        matches="~",
        anything=".*",
        pairs="CROSS JOIN jsonb_each({column}) k CROSS JOIN jsonb_array_elements_text(k.value) v",
        items="CROSS JOIN jsonb_array_elements_text({column}) WITH ORDINALITY v (value, place)",
        position="v.place",
    )

    def __init__(self, url: str, secrets: Secrets, secret_name: str) -> None:
        super().__init__(PostgresDatabase(url, secrets, secret_name))
        self._user = unquote(urlsplit(url).username or "")
        self._thread = _PerThread()
        self._timer = ReplyTimer()
        self._spare_ids: dict[str, tuple[float, list[str]]] = {}  # by table, with their expiry

    # The connection

    def run(self, sql: str, *params: Any) -> Any:
        connection = self.database.connection()
        seconds = BULK_REPLY_TIMEOUT if self._thread.in_bulk else REPLY_TIMEOUT
        self._timer.start(connection, seconds)
        try:
            return super().run(sql, *params)
        finally:
            if not self._timer.stop(connection):
                self.disconnect()
                raise SQL_SILENT(database=self.database.database, seconds=f"{seconds:g}")

    def outage_of(self, error: BaseException) -> Trouble | None:
        error, database = driver_error(error), self.database
        if not hasattr(error, "sqlstate"):
            return None
        state = error.sqlstate or ""
        if state.startswith(_AWAY) or (not database.is_closed() and database.connection().closed):
            return SQL_AWAY(database=database.database, reason=reason_of(error))
        if state.startswith(_BUSY):
            return SQL_BUSY(database=database.database, reason=reason_of(error))
        return None

    def violation_of(self, error: BaseException) -> Violation | None:
        """Reads the error's fields, since its words are in the server's language."""
        found = getattr(driver_error(error), "diag", None)
        state = (found and found.sqlstate) or ""
        rule = _RULES.get(state) or _RULES.get(state[:2])
        if found is None or rule is None:
            return None
        constraint, columns = found.constraint_name or "", [found.column_name]
        if found.table_name and constraint:
            table = quoted(found.schema_name, found.table_name)
            if rule is Rule.UNIQUE:
                indexes = self.run(_UNIQUE, table)
                columns = next((names for name, _, names in indexes if name == constraint), [])
            else:
                columns = [name for (name,) in self.run(_CONSTRAINED, table, constraint)]
        names, domain = tuple(filter(None, columns)), found.datatype_name or ""
        return Violation(rule, found.table_name or "", names, constraint, domain)

    # Transactions

    def in_transaction(self) -> bool:
        return self._status() in (TransactionStatus.INTRANS, TransactionStatus.INERROR)

    def _status(self) -> Any:
        database = self.database
        return None if database.is_closed() else database.connection().pgconn.transaction_status

    def _begin(self, mode: str, *more: str) -> None:
        """Settles how values are spelt, whatever the server's defaults."""
        settings = (
            f"lock_timeout = {dialect.LOCK_TIMEOUT * 1000:.0f}",
            "DateStyle = ISO",
            "IntervalStyle = postgres",
            "extra_float_digits = 3",
        )
        begin = f"BEGIN ISOLATION LEVEL {mode}"
        self.run("; ".join([begin, *(f"SET LOCAL {each}" for each in settings), *more]))

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        self._begin("REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            if self.in_transaction():
                self.run("ROLLBACK")

    @contextmanager
    def reading(self) -> Iterator[None]:
        if not self._thread.spare:
            with super().reading():
                yield
            return
        try:
            yield
        finally:
            if self._status() == TransactionStatus.INERROR:
                self.run(f"ROLLBACK TO {self._thread.spare}")

    @contextmanager
    def writing(self) -> Iterator[None]:
        # The home is told "done" after the commit, whatever the server's default durability.
        self._begin(
            "READ COMMITTED",
            "SELECT set_config('synchronous_commit', 'local', true) "
            "WHERE current_setting('synchronous_commit') = 'off'",
        )
        try:
            yield
        finally:
            self._thread.take_spare()

    @contextmanager
    def bulk_writing(self, lock: int) -> Iterator[None]:
        with self.writing():
            try:
                self.run(f"SELECT pg_advisory_xact_lock({lock:d})")
                # Tables grow within the transaction, unknown to the planner: keep it to indexes.
                for feature in ("jit", "enable_hashjoin", "enable_mergejoin", "enable_seqscan"):
                    self.run(f"SET LOCAL {feature} = off")
                self.run("SET LOCAL client_min_messages = warning")
                self._thread.in_bulk = True
                yield
                self.run("SELECT 1; COMMIT")  # COMMIT of a broken transaction reports no error
            finally:
                self._thread.in_bulk = False
                if self.in_transaction():
                    self.run("ROLLBACK")

    def begin_savepoint(self, name: str) -> None:
        if self._thread.take_spare() != name:
            self.run(_SAVEPOINT.format(name))

    def end_savepoint(self, name: str) -> None:
        self.run(f"SET CONSTRAINTS ALL IMMEDIATE; RELEASE {name}; {_SAVEPOINT.format(name)}")
        self._thread.spare = name

    def lock_rows(self, rows: Sequence[Rows], *, keep: bool, wait: float = 0) -> bool:
        if spare := self._thread.take_spare():  # its locks would go with the next failure
            self.run(f"RELEASE {spare}")
        self.run(f"SAVEPOINT locking; SET LOCAL lock_timeout = {max(wait * 1000, 1):.0f}")
        try:
            for table, key, values, has_lines in rows:
                if table.updatable:
                    mode = "UPDATE" if has_lines else "NO KEY UPDATE"
                    locked = f"SELECT FROM {table.sql} WHERE {self.among(key)} FOR {mode}"
                    self.run(f"SELECT count(*) FROM ({locked}) locked", codec.encode_text(values))
        except Exception as error:
            if self.in_transaction():
                self.undo_savepoint("locking")
            if getattr(driver_error(error), "sqlstate", None) not in _LOCKED:
                raise
            return False
        if keep:
            self.run(f"SET LOCAL lock_timeout = {dialect.LOCK_TIMEOUT * 1000:.0f}; RELEASE locking")
        else:
            self.undo_savepoint("locking")
        return True

    def written_with(self, applied: Table, key: str) -> str:
        return f"xmin = (SELECT xmin FROM {applied.sql} WHERE key = {_escaped(literal(key))})"

    def guard(self) -> None:
        spare = self._thread.take_spare()  # a guard inside it would be undone with the next message
        self.run(f"RELEASE {spare}; {_GUARD}" if spare else _GUARD)

    def end_guard(self) -> None:
        self.run("CLOSE commit_guard")

    # The schema

    def name(self, *names: str) -> str:
        return _escaped(quoted(*names))

    def has_table(self, name: str) -> bool:
        return self.run("SELECT to_regclass(%s)", quoted(name)).fetchone()[0] is not None

    def table_names(self) -> list[str]:
        query = """SELECT relname FROM pg_class WHERE relkind IN ('r', 'p') AND NOT relispartition
            AND pg_table_is_visible(oid) AND relnamespace <> 'pg_catalog'::regnamespace
            ORDER BY 1"""
        return [name for (name,) in self.run(query)]

    def enumerations(self) -> dict[str, tuple[str, ...]]:
        query = """SELECT format_type(enumtypid, NULL),
            array_agg(enumlabel::text ORDER BY enumsortorder) FROM pg_enum GROUP BY 1"""
        return {type: tuple(values) for type, values in self.run(query)}

    def describe(self, schema: str, name: str) -> Table | None:
        found = self.run(_TABLE, quoted(schema, name)).fetchone()
        if found is None:
            return None
        oid, lockable, updatable, hides_rows = found
        described = self.run(_COLUMNS, oid)
        facts = [each.name for each in described.description]
        columns = {
            row[0]: column_of_type(**dict(zip(facts, row, strict=True))) for row in described
        }
        table = Table(name, self.name(schema, name), columns)
        table.lockable, table.updatable, table.hides_rows = lockable, updatable, hides_rows
        for _, is_primary, names in self.run(_UNIQUE, quoted(schema, name)):
            table.unique.append(tuple(names))
            if is_primary:
                table.primary_key = [columns[name] for name in names]
        for column, home, visible, *target in self.run(_FOREIGN_KEYS, oid):
            table.foreign_keys[column] = ForeignKey((home, "") if visible else (home,), *target)
        return table

    def pin(self, tables: Sequence[Table]) -> Hashable:
        # LOCK takes no snapshot, so one that follows sees the migration that it waited for.
        locked = ", ".join(table.sql for table in tables if table.lockable)
        lock = f"LOCK {locked} IN ACCESS SHARE MODE;" if locked else ""
        oids = ", ".join(f"{literal(table.sql)}::regclass::oid" for table in tables)
        result = self.run(lock + _VERSION.format(f"ARRAY[{oids}]"))
        result.nextset()
        return str(result.fetchone()[0])

    def missing_right(
        self, table: Table, inserted: Sequence[Column], updated: Sequence[Column], deletes: bool
    ) -> tuple[str, str] | None:
        name = literal(table.sql)
        tests = [("DELETE", table.name, f"has_table_privilege({name}, 'DELETE')")] * deletes
        for right, columns in (("INSERT", inserted), ("UPDATE", updated)):
            for column in columns:
                test = f"has_column_privilege({name}, {_escaped(literal(column.name))}, '{right}')"
                tests.append((right, table.name, test))
        for column in table.columns.values() if inserted else ():
            # An identity needs no right while the server draws from it, and we do so for ids.
            counter = re.fullmatch(r"nextval\(('.*')(::regclass)?\)", column.default)
            if counter and bool(counter[2] or (column is inserted[0] and column.indexed)):
                test = f"has_sequence_privilege({_escaped(counter[1])}, 'USAGE, UPDATE')"
                tests.append(("USAGE", counter[1].strip("'"), test))
        held = self.run(f"SELECT ARRAY[{', '.join(test for *_, test in tests)}]::bool[]").fetchone()
        return next((test[:2] for test, has in zip(tests, held[0], strict=True) if not has), None)

    # Rows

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

    def insert(self, table: Table, rows: Sequence[Row]) -> int:
        values, source = self._given(table, rows[0])
        result = self.run(
            f"INSERT INTO {table.sql} ({', '.join(values)}) OVERRIDING SYSTEM VALUE "
            f"SELECT {', '.join(values.values())} FROM {source}",
            codec.encode_text(rows),
        )
        return int(result.rowcount)

    def update(
        self, table: Table, key: Column, rows: Sequence[Row], line: Column | None = None
    ) -> int:
        id, (values, source) = self.name(key.name), self._given(table, rows[0], line)
        changes = ", ".join(f"{name} = {value}" for name, value in values.items() if name != id)
        return self._join(
            f"UPDATE {table.sql} AS stored SET {changes} FROM {source}", key, line, rows
        )

    def delete_lines(self, table: Table, key: Column, line: Column, rows: Sequence[Row]) -> int:
        _, source = self._given(table, rows[0], line)
        return self._join(f"DELETE FROM {table.sql} AS stored USING {source}", key, line, rows)

    def _join(self, statement: str, key: Column, line: Column | None, rows: Sequence[Row]) -> int:
        """Runs a statement on each stored row that one of the given rows names."""
        id = self.name(key.name)
        its_line = f"AND stored.{self.name(line.name)} = given.{quoted(WAS)}" if line else ""
        result = self.run(
            f"{statement} WHERE stored.{id} = given.{id} {its_line} "
            f"AND stored.{self.among(key)}",  # favours the index
            codec.encode_text(rows),
            codec.encode_text([row[key.name] for row in rows]),
        )
        return int(result.rowcount)

    def _given(
        self, table: Table, row: Row, line: Column | None = None
    ) -> tuple[dict[str, str], str]:
        """The expression for each column, and the table of such rows that they are taken from."""
        values, declared = {}, [f"{quoted(WAS)} {_escaped(line.declared)}"] if line else []
        for column in (table.columns[name] for name in row if name != WAS):
            name = self.name(column.name)
            cast = self.cast_to(column) if isinstance(column, Json) else ""
            values[name] = f"given.{name}{cast}"
            declared.append(f"{name} {_escaped(column.sent_as or column.declared)}")
        return values, f"json_to_recordset(%s) AS given ({', '.join(declared)})"

    def clear(self, temporary_table: str) -> None:
        self.run(f"TRUNCATE {temporary_table}")

    # Ids that the table gives

    def new_ids(self, table: Table, key: Column, count: int) -> list[str]:
        expiry, spare = self._spare_ids.pop(table.sql, (0.0, []))
        # A counter that was set back may have given them out again.
        if time.monotonic() > expiry or self.rows_with(table, key, spare, [key]):
            spare = []
        if len(spare) > count:
            self._spare_ids[table.sql] = expiry, spare[count:]
        if len(spare) < count:
            query = f"SELECT ({_escaped(key.default)})::text FROM generate_series(1, %s)"
            spare += [id for (id,) in self.run(query, count - len(spare))]
        return spare[:count]

    def give_back_ids(self, table: Table, ids: Sequence[str]) -> None:
        _, spare = self._spare_ids.pop(table.sql, (0.0, []))
        self._spare_ids[table.sql] = time.monotonic() + SPARE_IDS_KEPT, [*ids, *spare]

    # The exchange's own tables and triggers

    def setup_script(self, installation: Installation) -> str:
        parts = [
            "BEGIN;\nSET LOCAL lock_timeout = '10s';\nSET LOCAL client_min_messages = warning;"
        ]
        parts += [_trigger(watched) for watched in installation.watched]
        if installation.schema:
            parts.append(f"CREATE SCHEMA IF NOT EXISTS {quoted(installation.schema)};")
        path = f"""
BEGIN PERFORM set_config('search_path', string_agg(quote_ident(name), ', '), true) FROM unnest((
    {_own_schema(installation)}
) || current_schemas(false) || 'pg_temp'::name) name; END
"""
        parts.append(f"-- Chooses the schema of the two tables below.\nDO {_fenced(path)};")
        parts += [f"CREATE TABLE IF NOT EXISTS {n} {body};" for n, body in _OWN_TABLES.items()]
        parts.append(f"DO {_fenced(_ADD_EDITED)};")
        if self._user:
            user, role = literal(self._user), quoted(self._user)
            grant = f"""
BEGIN IF EXISTS (SELECT FROM pg_roles WHERE rolname = {user}) THEN
    IF NOT has_schema_privilege({user}, current_schema(), 'USAGE') THEN
        EXECUTE format('GRANT USAGE ON SCHEMA %I TO %I', current_schema(), {user});
    END IF;
    IF NOT has_table_privilege({user}, '{APPLIED}', 'INSERT')
        OR NOT has_table_privilege({user}, '{CHANGES}', 'DELETE') THEN
        GRANT SELECT, INSERT, UPDATE, DELETE ON {APPLIED}, {CHANGES} TO {role};
    END IF;
END IF; END
"""
            parts.append(f"DO {_fenced(grant)};")
        if functions := [_function(watched) for watched in installation.watched]:
            parts.append(
                "-- The triggers write with the rights of whoever runs this, so others need none.\n"
                f"{_REGISTER} SELECT '', '', false WHERE false;"
            )
            parts += [
                f"ALTER FUNCTION {name}() SECURITY DEFINER SET search_path FROM CURRENT;\n"
                f"REVOKE ALL ON FUNCTION {name}() FROM PUBLIC;"
                for name in functions
            ]
        return "\n\n".join([*parts, "COMMIT;\n"])

    def own_tables(self, installation: Installation, *, create: bool) -> dict[str, Table]:
        (schema,) = self.run(_escaped(_own_schema(installation))).fetchone() or ("",)
        tables = {}
        for name, body in _OWN_TABLES.items():
            # Keys stay where this user has been keeping them, or a message could apply twice.
            table = self.describe("", name) if name == APPLIED else None
            table = table or self.describe(schema, name)
            if table is None and create:
                self.run(f"CREATE TABLE IF NOT EXISTS {self.name(schema, name)} {body}")
                table = self.describe(schema, name)
                if table and name == CHANGES:
                    self._let_owners_register(installation, table)
            if table:
                tables[name] = table
        return tables

    def _let_owners_register(self, installation: Installation, changes: Table) -> None:
        """The triggers that the tables' owners install will write with those roles' rights."""
        owners = self.run(
            "SELECT DISTINCT pg_get_userbyid(relowner) FROM pg_class "
            "WHERE oid IN (SELECT to_regclass(unnest(%s::text[])))",
            [quoted(watched.schema, watched.name) for watched in installation.watched],
        )
        for (owner,) in owners.fetchall():
            self.run(f"GRANT INSERT ON {changes.sql} TO {self.name(owner)}")

    def is_watched(self, watched: Watched, changes: Table) -> bool:
        names = changes.sql.replace("%%", "%"), quoted(watched.schema, watched.name)
        events = [
            bits
            for bits, source, finds_ours in self.run(_TRIGGERS, *names)
            if CHANGES in source and literal(watched.type) in source and finds_ours is not False
        ]
        return all(any(bits & event for bits in events) for event in _ON_INSERT_DELETE_UPDATE)


def _own_schema(installation: Installation) -> str:
    """A query for the name of the schema that has the change table, or is to have it."""
    if installation.schema:
        return f"SELECT {literal(installation.schema)}::name"
    tables = ", ".join(literal(quoted(name)) for name in installation.unqualified)
    return _OWN_SCHEMA.format(tables=tables)


def _function(watched: Watched) -> str:
    name = f"exchange_register_{watched.name}"
    if len(name.encode()) > NAME_BYTES:
        name = f"exchange_register_{codec.digest(watched.name.encode()).hex()}"
    return quoted(watched.schema, name)


def _trigger(watched: Watched) -> str:
    type, id, key = literal(watched.type), quoted(watched.id), quoted(watched.key)
    if watched.lines:
        # Lines that go because their owner went find no owner, and so do not undo its deletion.
        owners = f"SELECT {type}, {id}, false FROM {quoted(watched.schema, watched.table)}"
        new, old = (f"{owners} WHERE {id} = {row}.{key}" for row in ("NEW", "OLD"))
    else:
        new = f"SELECT {type}, NEW.{id}, false WHERE NEW.{id} IS NOT NULL"
        old = f"SELECT {type}, OLD.{id}, true WHERE OLD.{id} IS NOT NULL"
    body = f"""
BEGIN
    IF TG_OP <> 'INSERT' AND OLD.{key} IS DISTINCT FROM NEW.{key} THEN
        {_REGISTER}
        {old};
    END IF;
    IF TG_OP <> 'DELETE' THEN
        {_REGISTER}
        {new};
    END IF;
    RETURN NULL;
END
"""
    function, table = _function(watched), quoted(watched.schema, watched.name)
    return (
        f"CREATE OR REPLACE FUNCTION {function}() RETURNS trigger\n"
        f"LANGUAGE plpgsql AS {_fenced(body)};\n"
        f"DROP TRIGGER IF EXISTS exchange_register ON {table};\n"
        f"CREATE TRIGGER exchange_register AFTER INSERT OR UPDATE OR DELETE ON {table}\n"
        f"FOR EACH ROW EXECUTE FUNCTION {function}();"
    )


def _fenced(body: str) -> str:
    fence = "$$"
    while fence in body:
        fence = f"$x{fence[1:]}"
    return f"{fence}{body}{fence}"


def _escaped(sql: str) -> str:
    """Keeps the driver from taking a percent sign for a parameter."""
    return sql.replace("%", "%%")
