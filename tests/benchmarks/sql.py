"""Messages from the inbox into PostgreSQL, beside a loop that commits each message."""

import os
import random
import tempfile
import uuid
from contextlib import closing, contextmanager
from decimal import Decimal
from functools import partial
from pathlib import Path

import click
from msgspec.structs import replace

from operator_app.core import codec
from operator_app.core.clock import Clock
from tests.benchmarks.figures import Figure, medians, seconds
from tests.support.nodes import RealNode
from tests.support.postgres import SERVER_VARIABLE, fresh_database
from tests.support.shop import Shop
from tests.support.stepped import SteppedNode, envelope

SCHEMA = """
    CREATE TABLE products (id uuid PRIMARY KEY, name text, sku text, price numeric, note text);
    CREATE TABLE orders (id uuid PRIMARY KEY, number text, placed timestamp, total numeric);
    CREATE TABLE lines (
        order_id uuid REFERENCES orders, line integer, product text, quantity numeric,
        price numeric, PRIMARY KEY (order_id, line)
    );
    CREATE TABLE seen (source text, id text, PRIMARY KEY (source, id));
"""
LINES = {"table": "lines", "parent": "order_id", "position": "line"}
PRODUCTS = {"table": "products", "skip_other_fields": True}
TABLES = {"Product": PRODUCTS, "Order": {"table": "orders", "lines": {"lines": LINES}}}

REMEMBER = "INSERT INTO seen VALUES (%(source)s, %(id)s) ON CONFLICT DO NOTHING RETURNING 1"
SAVE = {
    "Product": """
        INSERT INTO products SELECT %(subject)s, %(name)s, %(sku)s, %(price)s, %(note)s {source}
        ON CONFLICT (id) DO UPDATE SET (name, sku, price, note) =
            (excluded.name, excluded.sku, excluded.price, excluded.note)""",
    "Order": """
        INSERT INTO orders SELECT %(subject)s, %(number)s, %(placed)s, %(total)s {source}
        ON CONFLICT (id) DO UPDATE SET (number, placed, total) =
            (excluded.number, excluded.placed, excluded.total)""",
}
ADD_LINES = """
    INSERT INTO lines SELECT {owner}, ordinality, product, quantity, price FROM {source} ROWS FROM (
        json_to_recordset(%(lines)s) AS (product text, quantity numeric, price numeric)
    ) WITH ORDINALITY"""


def in_a_transaction(type):
    """The usual loop's body: remember the key, write, commit."""
    statements = [SAVE[type].format(source="")]
    if type == "Order":
        statements += ["DELETE FROM lines WHERE order_id = %(subject)s"]
        statements += [ADD_LINES.format(owner="%(subject)s", source="")]

    def take(cursor, values):
        with cursor.connection.transaction():
            if cursor.execute(REMEMBER, values, prepare=True).rowcount:
                for statement in statements:
                    cursor.execute(statement, values, prepare=True)

    return take


def in_one_statement(type):
    """The same at its fastest: one round trip a message, in autocommit mode."""
    start, save = f"WITH unseen AS ({REMEMBER})", SAVE[type].format(source="FROM unseen")
    statement = f"{start} {save}"
    if type == "Order":
        statement = f"""{start}, head AS ({save} RETURNING id),
            old AS (DELETE FROM lines WHERE order_id IN (SELECT id FROM head) RETURNING 1)
            {ADD_LINES.format(owner="id", source="head, (SELECT count(*) FROM old) AS gone,")}"""
    return lambda cursor, values: cursor.execute(statement, values, prepare=True)


PEERS = {
    "a loop with one commit a message": in_a_transaction,
    "that loop as one statement a message": in_one_statement,
}


HANDLERS = {
    "a handler that saves": """
from operator_app.api import inbound

@inbound("Product")
def take(message, context):
    old = context.read() or {}
    context.save(message.data | {"note": old.get("note") or message.data["note"]})
""",
    "a handler with a query of its own": f"""
from operator_app.api import inbound

@inbound("Product")
def take(message, context):
    context.database.execute_sql({SAVE["Product"].format(source="")!r},
        message.data | {{"subject": message.subject}})
""",
}


def messages(type, count):
    chance = random.Random(6)

    def amount():
        return Decimal(chance.randrange(10**7)).scaleb(-2)

    def data(number):
        if type == "Product":
            return {
                "name": f"Товар {number}",
                "sku": f"А-{number}",
                "price": amount(),
                "note": "ы" * 80,
            }
        lines = [{"product": f"А-{n}", "quantity": n, "price": amount()} for n in range(1, 6)]
        return {
            "number": str(number),
            "placed": "2026-06-15T09:38:14",
            "total": amount(),
            "lines": lines,
        }

    ids = (str(uuid.UUID(int=chance.getrandbits(128))) for _ in range(count))
    return [envelope(id, data(number), type=type) for number, id in enumerate(ids)]


@contextmanager
def shop_that_ends_with(server, type, count):
    with (
        tempfile.TemporaryDirectory() as folder,
        fresh_database(server) as url,
        closing(Shop(url, folder)) as shop,
    ):
        shop.run(SCHEMA)
        yield shop, Path(folder)
        assert shop.column(f"SELECT count(*) FROM {TABLES[type]['table']}") == [count]


def by_the_engine(server, type, bodies, handlers=None, types=None):
    """A whole `run --until-idle`, with the process's start and the home's own commits."""
    with shop_that_ends_with(server, type, len(bodies)) as (shop, folder):
        with SteppedNode(folder / "shop", Clock(), system=shop.settings(TABLES)) as node:
            node.configure(types=types or {})
            if handlers:
                node.use_handlers(handlers)
            for start in range(0, len(bodies), 1000):
                node.receive(*bodies[start : start + 1000])
            node.store.notes.save_settings(replace(node.node.settings, channels={}))
        with RealNode(folder / "shop") as node:
            return len(bodies) / seconds(node.run_until_idle)


def by_a_loop(server, type, bodies, take):
    with shop_that_ends_with(server, type, len(bodies)) as (shop, _):
        cursor = shop.connection.cursor()

        def loop():
            for body in bodies:
                message = codec.decode(body)
                values = message | message["data"]
                if type == "Order":
                    values["lines"] = codec.encode_text(values["lines"])
                take(cursor, values)

        return len(bodies) / seconds(loop)


def measure(scale):
    server = os.environ.get(SERVER_VARIABLE)
    if not server:
        click.echo(f"sql: skipped, because {SERVER_VARIABLE} is not set", err=True)
        return
    kinds = ("Product", 80_000, "products", 5), ("Order", 32_000, "5-line orders", 3)
    for type, count, what, target in kinds:
        bodies = messages(type, max(int(count * scale), 160))
        some = bodies[: len(bodies) // 16]  # a loop's rate does not depend on the count
        ours, *theirs = medians(
            partial(by_the_engine, server, type, bodies),
            *(partial(by_a_loop, server, type, some, peer(type)) for peer in PEERS.values()),
        )
        work = f"{len(bodies):,} {what} from the inbox into PostgreSQL"
        for peer, rate in zip(PEERS, theirs, strict=True):
            yield Figure(work, ours, "messages/s", peer, rate, target)
    yield from with_handlers(server, scale)


def with_handlers(server, scale):
    bodies = messages("Product", max(int(32_000 * scale), 160))
    rate, *ours = medians(
        partial(by_a_loop, server, "Product", bodies[::16], in_a_transaction("Product")),
        *(partial(by_the_engine, server, "Product", bodies, each) for each in HANDLERS.values()),
    )
    for handler, value in zip(HANDLERS, ours, strict=True):
        work = f"{len(bodies):,} products through {handler} into PostgreSQL"
        yield Figure(work, value, "messages/s", next(iter(PEERS)), rate, target=2)
