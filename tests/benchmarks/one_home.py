"""The last release's 1C guide in one home, beside that release's three: two nodes and a hub.

It needs the samples, PostgreSQL and `.ci/released`. The stand-in for 1C runs in this process and
answers at once. Both sides get the same changes while their engines run, and the clock stops when
the other system holds the last object.
"""

import os
import random
import sys
import tempfile
import tomllib
import uuid
from contextlib import ExitStack
from decimal import Decimal
from functools import partial
from pathlib import Path

import click
import psycopg

from tests.benchmarks.figures import Figure, medians, seconds
from tests.benchmarks.onec import pieces_of, recorded_base
from tests.support import onec_wire as wire
from tests.support.onec import PASSWORD
from tests.support.onec_driver import ORDERS, PARTNERS, PRODUCTS
from tests.support.postgres import SERVER_VARIABLE, fresh_database
from tests.support.released import PROGRAM_VARIABLE, CommandHome
from tests.support.waiting import until

OBJECTS = 20_000  # half of them products, a tenth partners, and the rest orders of three lines
DATE = "2026-06-07T10:14:42"
NEEDED = ("EXCHANGE_OPERATOR_SAMPLES", SERVER_VARIABLE, PROGRAM_VARIABLE)


def write_feed(base, path, count):
    """Returns how many orders it holds. They come last."""
    chance = random.Random(12)

    def amount():
        return Decimal(chance.randrange(10**6)).scaleb(-2)

    def add(set, **values):
        id = base.edit(set, str(uuid.UUID(int=chance.getrandbits(128), version=4)), **values)
        file.write(wire.entry(set, base.tables[set], (id,), base.objects[set].pop((id,))))
        return id

    with path.open("wb") as file:
        file.write(wire.FEED_START)
        products = [
            add(PRODUCTS, Description=f"Товар {n}", Артикул=f"А-{n}") for n in range(count // 2)
        ]
        partners = [
            add(PARTNERS, Description=f"ООО «{n}»", ИНН=f"{n:010}") for n in range(count // 10)
        ]
        orders = count - len(products) - len(partners)
        for _ in range(orders):
            lines = [
                {"Номенклатура_Key": id, "Количество": 2, "Цена": amount()}
                for id in chance.sample(products, 3)
            ]
            add(ORDERS, Date=DATE, Контрагент_Key=chance.choice(partners), Товары=lines)
        file.write(wire.FEED_END)
    base.registered.clear()
    return orders


def one_home(stack, folder, nodes):
    """Gives the homes to run, and the SQL that the shop's database needs."""
    home = stack.enter_context(CommandHome(folder / "home", sys.executable, "-m", "operator_app"))
    home.set_secret("erp.system", PASSWORD)
    home.configure(nodes=nodes)
    return [home], home.call("--node", "shop", "system", "sql")


def three_homes(stack, folder, nodes):
    hub, erp, shop = (
        stack.enter_context(CommandHome(folder / name, os.environ[PROGRAM_VARIABLE]))
        for name in ("hub", "erp", "shop")
    )
    url = hub.serve_hub()
    for name, home in (("erp", erp), ("shop", shop)):
        home.join(url, name, hub.add_client(name))
        home.configure(**nodes[name])
    erp.set_secret("system", PASSWORD)
    return [erp, shop], shop.call("system", "sql")


def exchange(set_up, base, feed, orders):
    """Seconds from 1C's changes to the last order's lines in PostgreSQL."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url = stack.enter_context(fresh_database(os.environ[SERVER_VARIABLE]))
        database = stack.enter_context(psycopg.connect(url, autocommit=True))
        database.execute(Path(__file__).with_suffix(".sql").read_text("utf-8"))
        nodes = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["nodes"]
        nodes["erp"]["system"]["url"], nodes["shop"]["system"]["url"] = base.url, url
        for node in nodes.values():
            node["system"]["interval"] = 0.1  # or the wait for the next look would be measured
        homes, triggers = set_up(stack, folder, nodes)
        database.execute(triggers)
        looks = base.count("SelectChanges")
        for home in homes:
            home.start()
        until(lambda: base.count("SelectChanges") > looks + 1)

        def is_there():
            # The first look is by the index: counting all the time would take a tenth of a core.
            (last,) = database.execute("SELECT coalesce(max(id), 0) FROM orders").fetchone()
            lines = "SELECT count(*) FROM order_lines"
            return last >= orders and database.execute(lines).fetchone() == (3 * orders,)

        base.mishap("Notify", before=lambda: setattr(base, "canned_feed", None))
        base.canned_feed = partial(pieces_of, feed)
        try:
            return seconds(lambda: until(is_there, 20 + orders / 50))
        except AssertionError as error:
            error.add_note("".join(home.call("status", status=None) for home in homes))
            raise


def measure(scale):
    if missing := [name for name in NEEDED if not os.environ.get(name)]:
        click.echo(f"one_home is left out: set {', '.join(missing)}", err=True)
        return
    count = max(int(OBJECTS * scale), 20)
    with recorded_base(os.environ[NEEDED[0]]) as base, tempfile.TemporaryDirectory() as folder:
        feed = Path(folder) / "feed.xml"
        orders = write_feed(base, feed, count)
        runs = (partial(exchange, each, base, feed, orders) for each in (one_home, three_homes))
        ours, released = (count / took for took in medians(*runs))
    work = f"The 1C guide's exchange in one home: {count:,} objects to PostgreSQL"
    yield Figure(work, ours, "objects/s", "the last release in three homes", released, target=2)
