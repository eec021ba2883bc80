"""The SQL that prepares a database: the exchange's own tables, and triggers that fill one."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from operator_app.connectors.sql.dialect import quoted
from operator_app.connectors.sql.settings import TableSettings
from operator_app.core import codec

APPLIED = "exchange_applied"
CHANGES = "exchange_changes"
NAME_BYTES = 63  # PostgreSQL cuts longer names

_REGISTER = f"INSERT INTO {CHANGES} (type, id, deleted)"


def own_tables(*, sqlite: bool) -> dict[str, str]:
    counter = (
        "integer PRIMARY KEY AUTOINCREMENT"
        if sqlite
        else "bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY"
    )
    return {
        APPLIED: f"""CREATE TABLE IF NOT EXISTS {APPLIED} (
    key text {"PRIMARY KEY" if sqlite else 'COLLATE "C" PRIMARY KEY'},
    written text NOT NULL,
    applied_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP
){" WITHOUT ROWID" if sqlite else ""};""",
        CHANGES: f"""CREATE TABLE IF NOT EXISTS {CHANGES} (
    sequence {counter},
    type text NOT NULL,
    id text NOT NULL,
    deleted boolean NOT NULL DEFAULT false
);""",
    }


def setup_script(sent: Mapping[str, TableSettings], *, sqlite: bool) -> str:
    """For the types that are sent. It can be run again after the settings have changed."""
    parts = [
        "-- Exchange Operator: applied messages, changes to send, and triggers that register them.",
        "BEGIN;",
        *own_tables(sqlite=sqlite).values(),
    ]
    if not sqlite:
        parts.append(f"-- Every role that writes to the tables below needs INSERT on {CHANGES}.")
    for type, settings in sent.items():
        for watch in _watches(type, settings):
            parts += _sqlite_triggers(watch) if sqlite else _postgres_trigger(watch)
    return "\n\n".join([*parts, "COMMIT;\n"])


@dataclass
class _Watch:
    """What a change to one table registers."""

    schema: str
    table: str
    key: str
    for_new: str  # a SELECT of type, id and deleted, that ends in a condition
    for_old: str


def _watches(type: str, settings: TableSettings) -> Iterator[_Watch]:
    name = "'" + type.replace("'", "''") + "'"
    id = quoted(settings.id)
    yield _Watch(
        settings.schema,
        settings.table,
        id,
        f"SELECT {name}, NEW.{id}, false WHERE NEW.{id} IS NOT NULL",
        f"SELECT {name}, OLD.{id}, true WHERE OLD.{id} IS NOT NULL",
    )
    # Lines that go because their owner went find no owner, and so do not undo its deletion.
    owners = f"SELECT {name}, {id}, false FROM {quoted(settings.schema, settings.table)}"
    for lines in settings.lines.values():
        parent = quoted(lines.parent)
        new, old = (f"{owners} WHERE {id} = {row}.{parent}" for row in ("NEW", "OLD"))
        yield _Watch(settings.schema, lines.table, parent, new, old)


def _sqlite_triggers(watch: _Watch) -> Iterator[str]:
    moved = f"{watch.for_old} AND OLD.{watch.key} IS NOT NEW.{watch.key}"
    for event, selects in (
        ("INSERT", [watch.for_new]),
        ("UPDATE", [moved, watch.for_new]),
        ("DELETE", [watch.for_old]),
    ):
        name = quoted(f"exchange_{watch.table}_{event.lower()}")
        body = "".join(f"    {_REGISTER}\n    {select};\n" for select in selects)
        yield (
            f"DROP TRIGGER IF EXISTS {name};\n"
            f"CREATE TRIGGER {name} AFTER {event} ON {quoted(watch.table)} BEGIN\n{body}END;"
        )


def _postgres_trigger(watch: _Watch) -> Iterator[str]:
    name = f"exchange_register_{watch.table}"
    if len(name.encode()) > NAME_BYTES:
        name = f"exchange_register_{codec.digest(watch.table.encode()).hex()}"
    function, table = quoted(watch.schema, name), quoted(watch.schema, watch.table)
    body = f"""
BEGIN
    IF TG_OP <> 'INSERT' AND OLD.{watch.key} IS DISTINCT FROM NEW.{watch.key} THEN
        {_REGISTER}
        {watch.for_old};
    END IF;
    IF TG_OP <> 'DELETE' THEN
        {_REGISTER}
        {watch.for_new};
    END IF;
    RETURN NULL;
END
"""
    fence = "$$"
    while fence in body:
        fence = f"$x{fence[1:]}"
    yield (
        f"CREATE OR REPLACE FUNCTION {function}() RETURNS trigger\n"
        f"LANGUAGE plpgsql SET search_path FROM CURRENT AS {fence}{body}{fence};"
    )
    yield (
        f"DROP TRIGGER IF EXISTS exchange_register ON {table};\n"
        f"CREATE TRIGGER exchange_register AFTER INSERT OR UPDATE OR DELETE ON {table}\n"
        f"FOR EACH ROW EXECUTE FUNCTION {function}();"
    )
