"""1C's dates have no zone, and must keep their meaning in every kind of column."""

from datetime import datetime

import psycopg
import pytest

from operator_app.connectors.sql.operations import setup_script
from operator_app.core import codec, zones
from tests.support.onec_driver import ORDER, ORDERS
from tests.support.onec_metadata import TRADE, metadata_of
from tests.support.onec_node import OneCNode
from tests.support.postgres import postgres_url  # noqa: F401

LINES = f"{ORDERS}_Товары"
EMPTY = "0001-01-01T00:00:00"
TABLE = {
    "table": "orders",
    "skip_other_fields": True,
    "columns": {"Date": "instant", "ДатаОтгрузки": "wall", "Комментарий": "note"},
    "lines": {
        "Товары": {
            "table": "lines",
            "parent": "order_id",
            "position": "number",
            "columns": {"Срок": "instant"},
        }
    },
}


@pytest.fixture
def database(postgres_url):  # noqa: F811
    with psycopg.connect(postgres_url, autocommit=True) as connection:
        connection.execute(
            f"ALTER DATABASE {connection.info.dbname} SET timezone = 'America/New_York';"
            "CREATE TABLE orders (id uuid PRIMARY KEY, instant timestamptz, wall timestamp, "
            "note text);"
            "CREATE TABLE lines (order_id uuid, number integer, instant timestamptz)"
        )
        yield connection


@pytest.fixture
def nodes(onec, database, postgres_url, tmp_path):  # noqa: F811
    onec.configure(metadata_of(TRADE | {LINES: ("", f"{TRADE[LINES][1]} Срок:DateTime")}))
    system = {"kind": "sql", "url": postgres_url, "tables": {ORDER: TABLE}}
    with (
        OneCNode(tmp_path / "erp", node="erp", system=onec.settings(types=[ORDER])) as erp,
        OneCNode(tmp_path / "shop", node="shop", system=system) as shop,
    ):
        database.execute(setup_script(shop.node))
        yield erp, shop


def carry(sender, receiver):
    receiver.clock.advance(1000)
    receiver.apply(*map(codec.encode, sender.exchange().values()))


@pytest.mark.parametrize(
    ("zone", "wall", "offset"),
    [
        ("Europe/Moscow", "2026-06-07T01:14:42", "+03:00"),
        ("Europe/Moscow", "2012-06-07T23:14:42", "+04:00"),
        ("Europe/Berlin", "2026-01-07T10:00:00", "+01:00"),
        ("Asia/Vladivostok", "3999-12-31T23:59:59", "+10:00"),
        ("Europe/Moscow", EMPTY, None),
    ],
)
def test_a_date_survives_round_trips(onec, database, nodes, zone, wall, offset):
    erp, shop = nodes
    erp.configure(system={"time_zone": zone})
    id = onec.edit(ORDERS, Date=wall, ДатаОтгрузки=wall, Товары=[{"Срок": wall}])
    instant = datetime.fromisoformat(wall + offset) if offset else None
    shown = datetime.fromisoformat(wall) if offset else None
    for trip in range(2):
        carry(erp, shop)
        query = "SELECT orders.instant, lines.instant, wall FROM orders, lines"
        assert database.execute(query).fetchall() == [(instant, instant, shown)]
        database.execute("UPDATE orders SET note = %s", [f"shop {trip}"])
        carry(shop, erp)
        order = onec.get(ORDERS, id)
        assert order["Комментарий"] == f"shop {trip}"
        assert {order["Date"], order["ДатаОтгрузки"], order["Товары"][0]["Срок"]} == {wall}
        onec.edit(ORDERS, id, Комментарий="1C")


def test_dates_travel_as_1c_shows_them_and_the_envelope_names_the_zone(onec, tmp_path):
    id = onec.edit(ORDERS, Date="2026-06-07T10:14:42")
    with OneCNode(tmp_path / "erp", system=onec.settings()) as erp:
        sent = erp.exchange()[id]
    assert sent["data"]["Date"] == "2026-06-07T10:14:42"
    noon = datetime(2026, 6, 7, 12)
    assert noon.replace(tzinfo=zones.named(sent["datatimezone"])) == noon.astimezone()


def test_only_a_wall_time_is_given_an_offset():
    texts = ["0001-01-01T10:30:00", "2026-06-07T10:00:00Z", "2026-13-07T10:00:00", "soon", None]
    rows = [{"at": text} for text in [*texts, "2026-06-07T10:00:00"]]
    zones.add_zone({"rows": rows}, ("rows", "at"), zones.named("+0300"))
    assert [row["at"] for row in rows] == [*texts, "2026-06-07T10:00:00+03:00"]
