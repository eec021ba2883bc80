"""SQLite, through APSW."""

import re
import threading
from collections.abc import Collection, Hashable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import apsw
from playhouse.apsw_ext import APSWDatabase

from operator_app.core import codec
from operator_app.core.causes.database import SQL_AWAY, SQL_BUSY
from operator_app.core.problems import Trouble
from operator_app.host.home import Home
from operator_app.host.sql import dialect
from operator_app.host.sql.columns import Column
from operator_app.host.sql.dialect import Dialect, Syntax, driver_error, literal, quoted, reason_of
from operator_app.host.sql.sqlite_columns import DecimalText, column_of_type, compare_decimals
from operator_app.host.sql.tables import (
    APPLIED,
    CHANGES,
    EDITED,
    GENERATION,
    MAYBE_DELETED,
    WAS,
    ForeignKey,
    Installation,
    Row,
    Rule,
    Table,
    Violation,
    Watched,
)

BULK_PRAGMAS = {
    "page_size": 16384,
    "journal_mode": "wal",
    "journal_size_limit": 16 * 2**20,
    "cache_size": -8 * 2**10,  # in kilobytes
    "temp.cache_size": -4 * 2**10,
}
_HAS_ROWID = "SELECT 1 FROM pragma_table_list(?) WHERE type = 'table' AND NOT wr"
ROWID = "rowid"  # the `default` of an INTEGER PRIMARY KEY

_AWAY = (
    apsw.CantOpenError,
    apsw.CorruptError,
    apsw.FullError,
    apsw.IOError,
    apsw.NotADBError,
    apsw.PermissionsError,
    apsw.ReadOnlyError,
)
_RULES = {
    apsw.SQLITE_CONSTRAINT_CHECK: Rule.CHECK,
    apsw.SQLITE_CONSTRAINT_DATATYPE: Rule.VALUE,
    apsw.SQLITE_CONSTRAINT_NOTNULL: Rule.NOT_NULL,
    apsw.SQLITE_CONSTRAINT_PRIMARYKEY: Rule.UNIQUE,
    apsw.SQLITE_CONSTRAINT_UNIQUE: Rule.UNIQUE,
}
_BROKEN_REFERENCE = "FOREIGN KEY constraint failed"

_COLUMNS = 'SELECT name, type, hidden > 0, NOT "notnull", pk FROM pragma_table_xinfo(?)'
_WITH_DEFAULTS = "SELECT name FROM pragma_table_info(?) WHERE dflt_value IS NOT NULL"
_FOREIGN_KEYS = """
    SELECT k."from", t.name, c.name
    FROM pragma_foreign_key_list(?) k
    JOIN sqlite_schema t ON t.name = k."table" COLLATE NOCASE
    JOIN pragma_table_info(t.name) c
        ON iif(k."to" IS NULL, c.pk = 1, c.name = k."to" COLLATE NOCASE)
    GROUP BY k.id HAVING count(*) = 1
"""
_UNIQUE = """
    SELECT name, sql FROM pragma_index_list(?) LEFT JOIN sqlite_schema USING (name) WHERE "unique"
"""
_DEFINITIONS = "SELECT sql FROM sqlite_schema WHERE type = ? AND tbl_name = ? COLLATE NOCASE"
_TOKEN = re.compile(
    r"""[xX]?'(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`]*`|\[[^]]*]"""  # in quotes
    r"|--.*|/\*[\s\S]*?\*/|\d[\w.]*|\w+|->>?|[<>=!|]+|\S"
)

# Without AUTOINCREMENT a new row can get the id of a deleted one, and would be taken for it.
# The first table holds the highest id that each such table has had; the second counts the reuses.
_HIGHEST, _REUSED = "exchange_highest_ids", "exchange_reused_ids"
_NOW = "CAST((julianday('now') - 2440587.5) * 86400000 AS integer)"
_OWN_TABLES = {
    APPLIED: """(
    key text PRIMARY KEY,
    written text NOT NULL,
    applied_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP
) WITHOUT ROWID""",
    CHANGES: f"""(
    sequence integer PRIMARY KEY AUTOINCREMENT,
    type text NOT NULL,
    id text NOT NULL,
    deleted boolean NOT NULL DEFAULT false,
    {EDITED} integer DEFAULT ({_NOW})
)""",
    _HIGHEST: "(name text COLLATE NOCASE PRIMARY KEY, id integer NOT NULL) WITHOUT ROWID",
    _REUSED: """(
    name text COLLATE NOCASE, id integer, times integer NOT NULL, PRIMARY KEY (name, id)
) WITHOUT ROWID""",
}
_REGISTER = f"INSERT INTO {CHANGES} ({EDITED}, type, id, deleted)\n    SELECT {_NOW},"


def sqlite_path(url: str, home: Home) -> Path:
    """`sqlite:///shop.db` is in the home; `sqlite:////srv/a.db` and `sqlite:///C:/a.db` are not."""
    return home.path / unquote(url.partition("://")[2].removeprefix("/"))


class Sqlite(Dialect):
    peewee_class = APSWDatabase
    now = _NOW
    elements = "json_each(?)"
    exact_number = "DECIMAL TEXT"
    random_id = "lower(hex(randomblob(16)))"
    syntax = Syntax(
        json="TEXT",
        decimal="TEXT",
        exact_number="DECIMAL TEXT",
        counted_id="INTEGER PRIMARY KEY AUTOINCREMENT",
        table_options="WITHOUT ROWID",
        rows_of_json="jsonb_each(CAST(? AS TEXT))",
        leading="+",
        matches="GLOB",
        anything="*",
        pairs="JOIN json_each({column}) k JOIN json_each(k.value) v",
        items="JOIN json_each({column}) v",
        position="v.key + 1",
    )

    def __init__(self, path: Path, *, create: bool) -> None:
        database = APSWDatabase(
            str(path),
            flags=apsw.SQLITE_OPEN_READWRITE | (apsw.SQLITE_OPEN_CREATE if create else 0),
            timeout=dialect.LOCK_TIMEOUT,
            lock_type="IMMEDIATE",
            returning_clause=True,
            pragmas={"synchronous": "full", "foreign_keys": "on"},
        )
        database.register_collation(compare_decimals, "decimals")
        super().__init__(database)
        self._turn = threading.Lock()  # SQLite's own wait for the write lock is not fair

    # The connection

    def outage_of(self, error: BaseException) -> Trouble | None:
        error = driver_error(error)
        if isinstance(error, _AWAY) or "\0" in self.database.database:  # no file has such a name
            return SQL_AWAY(database=self.database.database, reason=reason_of(error))
        if isinstance(error, apsw.BusyError | apsw.LockedError):
            return SQL_BUSY(database=self.database.database, reason=reason_of(error))
        return None

    def violation_of(self, error: BaseException) -> Violation | None:
        error = driver_error(error)
        if _BROKEN_REFERENCE in str(error):
            return Violation(Rule.FOREIGN_KEY)
        rule = _RULES.get(getattr(error, "extendedresult", 0))
        if rule in (None, Rule.VALUE):
            return rule and Violation(rule)
        place = str(error).partition(" constraint failed: ")[2]
        if rule is Rule.CHECK:
            return Violation(rule, constraint=place)
        if index := re.fullmatch("index '(.*)'", place):
            name = self.run("SELECT tbl_name FROM sqlite_schema WHERE name = ?", index[1]).get
            return Violation(Rule.UNIQUE, name, self._unique_indexes(name)[index[1]][0], index[1])
        names = [each.partition(".") for each in place.split(", ")]
        return rule and Violation(rule, names[0][0], tuple(column for *_, column in names))

    # Transactions

    def in_transaction(self) -> bool:
        return not self.database.is_closed() and bool(self.database.connection().in_transaction)

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        self.run("BEGIN DEFERRED")
        try:
            yield
        finally:
            if self.in_transaction():
                self.run("ROLLBACK")

    @contextmanager
    def writing(self) -> Iterator[None]:
        if not self._turn.acquire(timeout=dialect.LOCK_TIMEOUT):
            raise SQL_BUSY(database=self.database.database, reason="database is locked")
        try:
            self.end_guard()
            self.run("BEGIN IMMEDIATE")
            yield
        finally:
            self._turn.release()

    @contextmanager
    def bulk_writing(self, lock: int) -> Iterator[None]:
        for name, value in BULK_PRAGMAS.items():
            self.run(f"PRAGMA {name} = {value}").fetchall()
        with self.database.atomic():
            yield

    def begin_savepoint(self, name: str) -> None:
        self.run(f"SAVEPOINT {name}; PRAGMA defer_foreign_keys = on")

    def end_savepoint(self, name: str) -> None:
        if self.database.connection().status(apsw.SQLITE_DBSTATUS_DEFERRED_FKS)[0]:
            raise apsw.ConstraintError(_BROKEN_REFERENCE)
        self.run(f"RELEASE {name}")

    def guard(self) -> None:
        self.database.connection().set_commit_hook(lambda: True)  # turns it into a rollback

    def end_guard(self) -> None:
        self.database.connection().set_commit_hook(None)

    # The schema

    def has_table(self, name: str) -> bool:
        return bool(self.run(_DEFINITIONS, "table", name).fetchall())

    def table_names(self) -> list[str]:
        query = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*'"
        return sorted(name for (name,) in self.run(query))

    def describe(self, schema: str, name: str) -> Table | None:
        described = self.run(_COLUMNS, name).fetchall()
        if not described:
            return None
        columns = {
            column: column_of_type(column, type, computed=bool(computed), nullable=bool(nullable))
            for column, type, computed, nullable, _ in described
        }
        table = Table(name, self.name(name), columns)
        in_key = sorted((row[-1], row[0]) for row in described if row[-1])
        table.primary_key = [columns[column] for _, column in in_key]
        if len(in_key) == 1 and table.primary_key[0].declared.upper() == "INTEGER":
            table.primary_key[0].default = ROWID
        if self.run(_HAS_ROWID, name).fetchall() and "_rowid_" not in map(str.lower, columns):
            table.stored_by = column_of_type("_rowid_", "INTEGER")
        for (column,) in self.run(_WITH_DEFAULTS, name):
            columns[column].has_default = True
        table.updatable = self.has_table(name)  # a view counts no rows
        for column, *target in self.run(_FOREIGN_KEYS, name):
            table.foreign_keys[column] = ForeignKey(("",), *target)
        table.unique = [names for names, _ in self._unique_indexes(name).values()]
        return table

    def _unique_indexes(self, table: str) -> dict[str, tuple[tuple[str, ...], str]]:
        """For each: its columns, and a condition for the row that a trigger's NEW collides with."""
        columns = {row[0].lower(): row[0] for row in self.run(_COLUMNS, table)}
        indexes = {}
        for index, sql in self.run(_UNIQUE, table).fetchall():
            keys = self.run("SELECT name, coll FROM pragma_index_xinfo(?) WHERE key", index)
            terms, partial = _parse_index(sql) if sql else ([], [])
            names: list[str] = []
            tests = []
            for place, (name, collation) in enumerate(keys.fetchall()):
                term = [quoted(name)] if name else terms[place]
                used = [columns.get(_unquoted(token).lower()) for token in term]
                used = [None if b == "(" else a for a, b in zip(used, [*term[1:], ""], strict=True)]
                new = [f"NEW.{quoted(c)}" if c else t for c, t in zip(used, term, strict=True)]
                tests.append(f"({' '.join(term)}) COLLATE {collation} = ({' '.join(new)})")
                names += filter(None, used)
            tests += [f"({' '.join(partial)})"] if partial else []
            indexes[index] = tuple(dict.fromkeys(names)), " AND ".join(tests)
        return indexes

    def pin(self, tables: Sequence[Table]) -> Hashable:
        return self.run("PRAGMA schema_version").get, frozenset(self.tables_with_reused_ids())

    def missing_right(
        self, table: Table, inserted: Sequence[Column], updated: Sequence[Column], deletes: bool
    ) -> tuple[str, str] | None:
        return ("INSERT", table.name) if self.database.connection().readonly("main") else None

    # Rows

    def among(self, column: Column) -> str:
        return f"{self.name(column.name)}{self.cast_to(column)} IN (SELECT value FROM json_each(?))"

    def cast_to(self, column: Column) -> str:
        return " COLLATE decimals" if isinstance(column, DecimalText) else ""  # else by affinity

    def select(
        self, table: Table, columns: Sequence[Column], tail: str, *params: Any
    ) -> list[Sequence[Any]]:
        # Qualified, because a bare name that is no longer a column would be taken for a string.
        names = ", ".join(self.name(table.name, column.name) for column in columns)
        return list(self.run(f"SELECT {names} FROM {table.sql} {tail}", *params))

    def insert(self, table: Table, rows: Sequence[Row]) -> int:
        names, places = ", ".join(map(self.name, rows[0])), ", ".join("?" * len(rows[0]))
        return self._run_for_each(f"INSERT INTO {table.sql} ({names}) VALUES ({places})", rows)

    def update(
        self, table: Table, key: Column, rows: Sequence[Row], line: Column | None = None
    ) -> int:
        terms = {name: f"{self.name(name)} = ?{place}" for place, name in enumerate(rows[0], 1)}
        where = terms.pop(key.name)
        if line:
            where += f" AND {self.name(line.name)} = ?{len(rows[0])}"
            del terms[WAS]
        changes = ", ".join(terms.values())
        return self._run_for_each(f"UPDATE {table.sql} SET {changes} WHERE {where}", rows)

    def delete_lines(self, table: Table, key: Column, line: Column, rows: Sequence[Row]) -> int:
        where = f"{self.name(key.name)} = ? AND {self.name(line.name)} = ?"
        return self._run_for_each(f"DELETE FROM {table.sql} WHERE {where}", rows)

    def _run_for_each(self, sql: str, rows: Sequence[Row]) -> int:
        connection = self.database.connection()
        counts = []

        def counted() -> Iterator[tuple[Any, ...]]:
            for row in rows:
                yield tuple(row.values())
                counts.append(connection.changes())

        connection.executemany(sql, counted())
        return int(sum(counts))

    def clear(self, temporary_table: str) -> None:
        self.run(f"DELETE FROM {temporary_table}")

    # Ids that the table gives

    def new_ids(self, table: Table, key: Column, count: int) -> list[str]:
        """Never one that the table has had before."""
        used = [
            self.run(f"SELECT max({self.name(key.name)}) FROM {table.sql}").get,
            self.run(f"SELECT id FROM {_HIGHEST} WHERE name = ?", table.name).get,
        ]
        if self.has_table("sqlite_sequence"):
            query = "SELECT seq FROM sqlite_sequence WHERE name = ? COLLATE NOCASE"
            used.append(self.run(query, table.name).get)
        last = max(id or 0 for id in used)
        self.run(f"REPLACE INTO {_HIGHEST} VALUES (?, ?)", table.name, last + count)
        return [str(last + step) for step in range(1, count + 1)]

    def tables_with_reused_ids(self) -> set[str]:
        if not self.has_table(_REUSED):
            return set()
        reused = f"SELECT 1 FROM {_REUSED} WHERE name = h.name"
        query = f"SELECT name FROM {_HIGHEST} h WHERE EXISTS ({reused})"
        return {name.lower() for (name,) in self.run(query)}

    def generations(self, table: str, ids: Collection[str]) -> dict[str, int]:
        given = f"SELECT value FROM {self.elements}"
        query = f"SELECT id, times FROM {_REUSED} WHERE name = ? AND id IN ({given})"
        return {str(id): times for id, times in self.run(query, table, codec.encode_text(ids))}

    # The exchange's own tables and triggers

    def setup_script(self, installation: Installation) -> str:
        """Reads the file, since the triggers depend on the tables' keys."""
        parts = ["BEGIN;"]
        parts += [f"CREATE TABLE IF NOT EXISTS {n} {body};" for n, body in _OWN_TABLES.items()]
        changes = self._described_if_there(CHANGES)
        if changes and EDITED not in changes.columns:  # an added column can have no such default
            parts.append(f"ALTER TABLE {CHANGES} ADD {EDITED} integer;")
        for watched in installation.watched:
            parts += self._triggers(watched)
        return "\n\n".join([*parts, "COMMIT;\n"])

    def _described_if_there(self, name: str) -> Table | None:
        return self.describe("", name) if Path(self.database.database).exists() else None

    def _triggers(self, watched: Watched) -> Iterator[str]:
        """They use no recent syntax, which an application's older SQLite could not open."""
        owner, table = map(self._described_if_there, (watched.table, watched.name))
        type, id, key = literal(watched.type), quoted(watched.id), quoted(watched.key)
        name, objects = literal(watched.table), quoted(watched.table)
        counts = owner is not None and _is_rowid(owner, watched.id)

        def object_id(row: str) -> str:
            times = f"SELECT '{GENERATION}' || times FROM {_REUSED} r WHERE r.name = {name}"
            suffix = f" || coalesce(({times} AND r.id = {row}.{id}), '')"
            return f"{row}.{id}{suffix if counts else ''}"

        def owners(deleted: int) -> str:
            values = f"{type}, {object_id(objects)}, {deleted}"
            return f"{_REGISTER}\n        {values} FROM {objects} WHERE {id}"

        if watched.lines:
            # Lines that go because their owner went find no owner, and do not undo its deletion.
            new, old = (f"{owners(0)} = {row}.{key}" for row in ("NEW", "OLD"))
        else:
            new, old = (
                f"{_REGISTER}\n        {type}, {object_id(row)}, {deleted} "
                f"WHERE {row}.{id} IS NOT NULL"
                for row, deleted in (("NEW", 0), ("OLD", 1))
            )
        # OR REPLACE deletes the rows in its way and fires no trigger for them, so they are
        # registered beforehand. One that is gone when it is read is sent as deleted.
        in_the_way = [
            f"{owners(MAYBE_DELETED)} IN (\n        SELECT {key} FROM {quoted(watched.name)} "
            f"WHERE {test} AND {key} IS NOT NEW.{key})"
            for test in self._collisions(table, watched.key)
        ]
        bodies = {
            "before insert": [*in_the_way],
            "before update": [*in_the_way],
            "insert": [new],
            "update": [f"{old} AND OLD.{key} IS NOT NEW.{key}", new],
            "delete": [old],
        }
        if counts and not watched.lines and not self._autoincrements(watched.table):
            highest = f"SELECT id FROM {_HIGHEST} WHERE name = {name}"
            yield (
                f"REPLACE INTO {_HIGHEST}\n"
                f"SELECT {name}, max(coalesce(max({id}), 0), coalesce(({highest}), 0)) "
                f"FROM {objects};"
            )
            # An id that SQLite is about to choose is -1 here.
            following = f"(SELECT coalesce(max({id}), 0) + 1 FROM {objects})"
            reuses = f"NEW.{id} = -1 AND {following} <= ({highest})"
            its_row = f"name = {name} AND id = {following}"
            bodies["before insert"] += [
                f"UPDATE {_REUSED} SET times = times + 1 WHERE {its_row} AND {reuses}",
                f"INSERT INTO {_REUSED} SELECT {name}, {following}, 1 WHERE {reuses}\n"
                f"    AND NOT EXISTS (SELECT 1 FROM {_REUSED} WHERE {its_row})",
            ]
            bodies["insert"].append(
                f"UPDATE {_HIGHEST} SET id = NEW.{id} WHERE name = {name} AND id < NEW.{id}"
            )
        for event, statements in bodies.items():
            trigger = quoted(f"exchange_{watched.name}_{event.replace(' ', '_')}")
            when = event.upper() if " " in event else f"AFTER {event.upper()}"
            body = "".join(f"    {statement};\n" for statement in statements)
            create = (
                f"\nCREATE TRIGGER {trigger} {when} ON {quoted(watched.name)} BEGIN\n{body}END;"
            )
            yield f"DROP TRIGGER IF EXISTS {trigger};{create if statements else ''}"

    def _collisions(self, table: Table | None, key: str) -> list[str]:
        """A condition for each way in which a trigger's NEW can collide with another object."""
        if table is None:
            return []
        tests = [
            test for names, test in self._unique_indexes(table.name).values() if key not in names
        ]
        rowids = [c.name for c in table.primary_key if c.default == ROWID and c.name != key]
        return tests + [f"{quoted(name)} = NEW.{quoted(name)}" for name in rowids]

    def _autoincrements(self, table: str) -> bool:
        definition = self.run(_DEFINITIONS, "table", table).get or ""
        return "AUTOINCREMENT" in _TOKEN.findall(definition.upper())

    def own_tables(self, installation: Installation, *, create: bool) -> dict[str, Table]:
        for name, body in _OWN_TABLES.items():
            if create and not self.has_table(name):
                self.run(f"CREATE TABLE IF NOT EXISTS {name} {body}")
        return {name: table for name in (APPLIED, CHANGES) if (table := self.describe("", name))}

    def is_watched(self, watched: Watched, changes: Table) -> bool:
        events = {
            event[1].upper()
            for (sql,) in self.run(_DEFINITIONS, "trigger", watched.name)
            if CHANGES in sql and literal(watched.type) in sql
            if (event := re.search(r"\s(?:AFTER|INSTEAD\s+OF)\s+(\w+)", sql, re.IGNORECASE))
        }
        return events >= {"INSERT", "UPDATE", "DELETE"}

    def are_triggers_outdated(self, watched: Watched) -> bool:
        """They are if a unique index is newer than they, or if version 1 installed them."""
        installed = {_words(sql) for (sql,) in self.run(_DEFINITIONS, "trigger", watched.name)}
        needed = (each[each.find("CREATE TRIGGER") :] for each in self._triggers(watched))
        return any(" BEFORE " in sql and _words(sql) not in installed for sql in needed)


def _is_rowid(table: Table, column: str) -> bool:
    return column in table.columns and table.columns[column].default == ROWID


def _parse_index(sql: str) -> tuple[list[list[str]], list[str]]:
    """The tokens of each key of a CREATE INDEX, and those of its condition."""
    tokens = [token for token in _TOKEN.findall(sql) if not token.startswith(("--", "/*"))]
    keys: list[list[str]] = [[]]
    depth, rest = 0, iter(tokens[tokens.index("(") + 1 :])
    for token in rest:
        depth += (token == "(") - (token == ")")
        if depth < 0:
            break
        if token == "," and not depth:
            keys.append([])
        elif depth or token.upper() not in ("ASC", "DESC"):
            keys[-1].append(token)
    return keys, list(rest)[1:]


def _words(sql: str) -> tuple[str, ...]:
    return tuple(sql.rstrip(";").split())


def _unquoted(token: str) -> str:
    return token[1:-1].replace('""', '"') if token[0] in '"`[' else token
