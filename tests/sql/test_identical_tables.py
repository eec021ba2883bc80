"""Whatever one table holds, an identical table ends up holding."""

import math
import random
import struct
from decimal import Decimal

import pytest

from operator_app.core import codec
from tests.support.shop import only_postgres, only_sqlite

SEEDS = pytest.mark.parametrize("seed", range(2))
ROUNDS, ROWS = 3, 20
NOT_FINITE = ["NaN", "Infinity", "-Infinity"]
TEXTS = ["", " ", "null", "NULL", "007", "1e3", "Ёж 🦔\n\t'\"\\", "%s {} $$", "trailing  "]
JSONS = [
    *("null", '""', '"null"', "0", "true", "[]", "{}", "1.50", "[null, [1, [2]]]", '"1"'),
    *('{"a":12345678901234567890.123}', '{"$json":null}', '{"$text":"x"}', '{"$id":""}'),
]
STAMPS = [
    *("infinity", "-infinity", "0044-03-15 12:00:00 BC", "0001-01-01", "12345-06-07 08:09:10"),
    *("2026-02-01 10:00:00.000001", "1900-01-01 00:00:00.5", "0005-02-29 BC"),
]


def a_real(rng):
    return repr(struct.unpack("f", struct.pack("I", rng.randrange(0x7F800000)))[0])


def a_double(rng):
    return struct.unpack("d", struct.pack("Q", rng.randrange(0x7FF << 52)))[0] * rng.choice((1, -1))


def a_decimal(rng):
    return f"{rng.randrange(-(10**40), 10**40)}e-{rng.randrange(45)}"


POSTGRES_TYPES = """
    CREATE EXTENSION citext; CREATE EXTENSION hstore;
    CREATE TYPE mood AS ENUM ('', 'так себе', 'NULL');
    CREATE TYPE pair AS (a integer, b text);
    CREATE DOMAIN amount AS numeric(10, 2); CREATE DOMAIN price AS amount CHECK (VALUE <> 1);
"""
# Each value as PostgreSQL itself would read it, or a function that draws one.
POSTGRES = {
    "smallint": ["-32768", "32767", "0"],
    "bigint": ["-9223372036854775808", "9223372036854775807"],
    "numeric": [*NOT_FINITE, "0.000", "1.50", "1e100", "1e-100", a_decimal, a_decimal],
    "numeric(12,2)": ["NaN", "-9999999999.99", "0.10"],
    "numeric(5,-2)": ["1200", "0"],
    "price": ["NaN", "2.50"],
    "real": [*NOT_FINITE, "0.12345679", "1e-45", "3.4028235e38", "16777216", "3e10", *[a_real] * 9],
    "double precision": [*NOT_FINITE, "1e23", "5e-324", "1.7976931348623157e308", *[a_double] * 9],
    "money": ["-92233720368547758.08", "0", "1719.50"],
    "boolean": ["t", "f"],
    "text": TEXTS,
    "varchar(3)": ["", "Чай", "   "],
    "char(4)": ["", "a", " a b"],
    "citext": ["", "Tea"],
    '"char"': ["", "x"],
    "bytea": ["", r"\x00", r"\x" + "ff00" * 90],
    "uuid": ["00000000-0000-0000-0000-000000000000", "A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11"],
    "date": STAMPS,
    "timestamp": STAMPS,
    "timestamp(0)": STAMPS,
    "timestamptz": [*STAMPS, "2026-02-01 10:00:00+05:45"],
    "time": ["24:00:00", "00:00:00.000001"],
    "timetz": ["10:00:00-15:59", "00:00:00+00"],
    "interval": ["0", "-1 year 2 mons -3 days 04:05:06.7", "-1 days -01:00", "1000 hours"],
    "json": [*JSONS, r'"\u0000"'],
    "jsonb": JSONS,
    "xml": ["", "<a b='1'>Ёж</a>"],
    "mood": ["", "так себе", "NULL"],
    "pair": ["(1,)", '(,"")', "(,)"],
    "hstore": ["", r'a=>NULL, "b \" "=>""'],
    "inet": ["10.0.0.1", "10.0.0.1/8", "::ffff:1.2.3.4"],
    "cidr": ["10.0.0.0/8"],
    "macaddr": ["08:00:2b:01:02:03"],
    "bit(3)": ["001"],
    "varbit": ["", "0010"],
    "point": ["(0.1,NaN)"],
    "tsvector": ["", "чай:1A tea"],
    "int4range": ["empty", "(,)", "[1,5]"],
    "numrange": ["(1.50,Infinity]"],
    "daterange": ["[2026-02-01,infinity)"],
    "tstzrange": ['["2026-02-01 10:00+03",)'],
    "int4multirange": ["{}", "{[1,2),[5,)}"],
    "integer[]": ["{}", "{NULL}", "{{1,2},{3,NULL}}", "[0:1]={1,2}"],
    "text[]": ["{}", r'{"",NULL,"NULL","a,b","\"{}\\"}', "{{a},{b}}"],
    "numeric(6,2)[]": ["{NaN,1.50}"],
    "real[]": ["{NaN,0.12345679,-Infinity}"],
    "money[]": ["{1.50}"],
    "bytea[]": [r'{"","\\x00ff"}'],
    "jsonb[]": ["{}", r'{"[1, 2]","{\"a\": null}","\"\"",NULL}'],
    "date[]": ['{infinity,"0044-03-15 BC"}'],
    "mood[]": ['{"",NULL}'],
}
# SQLite lets any column hold any of these.
SQLITE = [
    *("INTEGER", "REAL", "NUMERIC", "DECIMAL(10,2)", "DECIMAL TEXT", "BOOLEAN", "TEXT"),
    *("VARCHAR(3)", "BLOB", "DATETIME", "JSON", "JSON TEXT", ""),
]
SQLITE_VALUES = [
    *(0, 1, 2, -(2**63), 2**63 - 1, 2**53 + 1, 1.0, 0.1, 2.5, 1e300, 5e-324, math.inf, -math.inf),
    *(12345678901234568.0, a_double, b"", b"\0\xff", b"text", "a\0b", "t", "true", "AAEC", "1,5"),
    *("1_000", "١٢", "0.00000001", "2026-02-01 10:00:00", *NOT_FINITE, *TEXTS, *JSONS),
]


def fill_and_edit(twins, rng, pools, mark, query):
    """Each value of each pool is written at least once, and is then edited at random."""
    names = [f"c{number}" for number in range(len(pools))]

    def drawn(value):
        return value(rng) if callable(value) else value

    for row in range(max(ROWS, *map(len, pools))):
        values = [drawn(pool[row % len(pool)]) for pool in pools]
        places = ", ".join([mark] * len(values))
        insert = f"INSERT INTO things (id, {', '.join(names)}) VALUES ('r{row}', {places})"
        twins.source.connection.execute(insert, values)
    for _ in range(ROUNDS):
        twins.exchange()
        twins.assert_equal(query)
        for row in rng.sample(range(ROWS), ROWS // 2):
            edited = rng.sample(range(len(pools)), len(pools) // 2)
            changes = ", ".join(f"{names[number]} = {mark}" for number in edited)
            values = [drawn(rng.choice([None, *pools[number]])) for number in edited]
            update = f"UPDATE things SET {changes} WHERE id = 'r{row}'"
            twins.source.connection.execute(update, values)
        twins.source.run(f"DELETE FROM things WHERE id = 'r{rng.randrange(ROWS)}'")
    twins.exchange()
    twins.assert_equal(query)


@only_postgres
@SEEDS
def test_every_type_of_postgresql(twins, seed):
    columns = ", ".join(f"c{number} {type}" for number, type in enumerate(POSTGRES))
    # The two servers spell values differently, and neither as the other reads them.
    habits = (
        (twins.source, "DateStyle = 'SQL, DMY'"),
        (twins.source, "IntervalStyle = sql_standard"),
        (twins.source, "extra_float_digits = 0"),
        (twins.source, "TimeZone = 'Europe/Moscow'"),
        (twins.target, "bytea_output = escape"),
    )
    for shop, habit in habits if seed else ():
        shop.run(f"ALTER DATABASE {shop.url.rpartition('/')[2]} SET {habit}")
    twins.create(
        f"""{POSTGRES_TYPES} CREATE TABLE things (
            id text PRIMARY KEY, {columns}, number integer GENERATED ALWAYS AS IDENTITY,
            serial bigserial, twice integer GENERATED ALWAYS AS (c0 * 2) STORED
        )""",
        {"Thing": {"table": "things"}},
    )
    twins.target.run("ALTER TABLE things ALTER number RESTART 500")
    texts = ", ".join(
        f"c{number}::text" if type != "json" else f"replace(c{number}::text, ' ', '')"
        for number, type in enumerate(POSTGRES)
    )
    pools = [[str_of(value) for value in pool] for pool in POSTGRES.values()]
    query = f"SELECT id, {texts}, number, serial, twice FROM things ORDER BY id"
    fill_and_edit(twins, random.Random(seed), pools, "%s", query)


def str_of(value):
    return (lambda rng: str(value(rng))) if callable(value) else value


@only_sqlite
@SEEDS
def test_any_value_in_any_column_of_sqlite(twins, seed):
    columns = ", ".join(f"c{number} {type}" for number, type in enumerate(SQLITE))
    twins.create(
        f"CREATE TABLE things (id text PRIMARY KEY, {columns}, size AS (length(c6)))",
        {"Thing": {"table": "things"}},
    )
    for shop in (twins.source, twins.target):
        shop.connection.create_scalar_function("meaning", meaning)
    values = ", ".join(
        f"typeof(c{n}), meaning(c{n})"
        if "JSON" in type or type == "DECIMAL TEXT"
        else f"typeof(c{n}), c{n}"
        for n, type in enumerate(SQLITE)
    )
    query = f"SELECT id, size, {values} FROM things ORDER BY id"
    fill_and_edit(twins, random.Random(seed), [SQLITE_VALUES] * len(SQLITE), "?", query)


def meaning(value):
    """JSON and decimal texts keep their values, though not their spaces or leading zeros."""
    if not isinstance(value, str):
        return value
    try:
        return str(Decimal(value))
    except ArithmeticError:
        pass
    try:
        return codec.encode_text(codec.decode(value))
    except ValueError:
        return value


UNIQUE = {
    "text": ("a text NOT NULL UNIQUE", "a", lambda n: [f"SKU-{n}"]),
    "formatted": (
        "a varchar(12) NOT NULL UNIQUE CHECK (a LIKE '+%' AND length(a) = 12)",
        "a",
        lambda n: [f"+7900000{n:04}"],
    ),
    "expression": ("a text NOT NULL", "a", lambda n: [f"User{n}@shop.example"]),
    "positions": (
        "a text NOT NULL, b integer NOT NULL CHECK (b >= 0), UNIQUE (a, b)",
        "a, b",
        lambda n: ["xy"[n % 2], n // 2],
    ),
    "dates": ("a date NOT NULL UNIQUE", "a", lambda n: [f"2026-02-{n + 1:02}"]),
    "two": ("a text UNIQUE, b integer NOT NULL UNIQUE", "a, b", lambda n: [f"k{n}", n]),
}


@pytest.mark.parametrize("kind", UNIQUE)
def test_edits_that_pass_through_each_other_on_unique_columns(twins, kind):
    declared, names, values_of = UNIQUE[kind]
    index = "CREATE UNIQUE INDEX things_a ON things (lower(a))" if kind == "expression" else ""
    twins.create(
        f"CREATE TABLE things (id text PRIMARY KEY, note text, {declared}); {index}",
        {"Thing": {"table": "things"}},
    )
    rng, count = random.Random(kind), 7

    def give(row, number):
        values = ", ".join(map(repr, values_of(number)))
        twins.source.run(
            f"UPDATE things SET ({names}, note) = ({values}, '{number}') WHERE id = 'r{row}'"
        )

    for row in range(count):
        values = ", ".join(map(repr, values_of(row)))
        twins.source.run(f"INSERT INTO things (id, {names}) VALUES ('r{row}', {values})")
    twins.exchange()
    for _ in range(4):
        for row in rng.sample(range(count), count):
            give(row, 10 + row)
        for row, number in enumerate(rng.sample(range(count + 1), count)):
            give(row, number)
        envelopes = twins.sent()
        rng.shuffle(envelopes)
        cuts = sorted(rng.sample(range(count), rng.randrange(count)))
        twins.deliver(*(envelopes[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)))
        twins.assert_equal("SELECT * FROM things ORDER BY id")


@pytest.mark.parametrize("backwards", [False, True])
def test_a_long_rotation_takes_no_more_attempts_than_a_swap(twins, backwards):
    twins.create(
        "CREATE TABLE things (id text PRIMARY KEY, place integer NOT NULL UNIQUE)",
        {"Thing": {"table": "things"}},
    )
    twins.source.run(f"INSERT INTO things VALUES {', '.join(str((str(n), n)) for n in range(40))}")
    twins.exchange()
    twins.source.run("UPDATE things SET place = -1 - place")
    twins.source.run("UPDATE things SET place = (0 - place) % 40")

    envelopes = sorted(twins.sent(), key=lambda body: int(codec.decode(body)["subject"]))
    twins.deliver(*([body] for body in envelopes[:: -1 if backwards else 1]))

    twins.assert_equal("SELECT * FROM things ORDER BY id")
    assert max(message.attempts for message in twins.receiver.messages()) <= 2


def test_rows_that_refer_to_a_swapped_value_follow_it_and_lines_swap_too(twins):
    twins.create(
        """CREATE TABLE things (id text PRIMARY KEY, code text UNIQUE);
        CREATE TABLE parts (thing text, place integer, serial text UNIQUE);
        CREATE TABLE labels (name text, code text REFERENCES things (code) ON UPDATE CASCADE)""",
        {
            "Thing": {
                "table": "things",
                "lines": {"Parts": {"table": "parts", "parent": "thing", "position": "place"}},
            }
        },
    )
    twins.source.run("""INSERT INTO things VALUES ('1', 'a'), ('2', 'b');
        INSERT INTO parts VALUES ('1', 1, 'x'), ('2', 1, 'y')""")
    twins.exchange()
    for shop in (twins.source, twins.target):
        shop.run("INSERT INTO labels VALUES ('first', 'a'), ('second', 'b')")

    for table, column, a, b in (("things", "code", "a", "b"), ("parts", "serial", "x", "y")):
        for old, new in ((a, "-"), (b, a), ("-", b)):
            twins.source.run(f"UPDATE {table} SET {column} = '{new}' WHERE {column} = '{old}'")
        twins.deliver(*([body] for body in twins.sent()))

    for table in ("things", "parts", "labels"):
        twins.assert_equal(f"SELECT * FROM {table} ORDER BY 1")


@only_sqlite
@pytest.mark.parametrize(
    "index", ["(sku)", "(sku COLLATE NOCASE DESC)", "(lower(sku), kind) WHERE kind <> 'old, (x'"]
)
def test_a_row_that_is_replaced_is_deleted_and_one_that_is_spared_is_not(twins, index):
    twins.create(
        f"""CREATE TABLE things (id integer PRIMARY KEY AUTOINCREMENT, sku text, kind text, n int);
        CREATE UNIQUE INDEX by_sku ON things {index}""",
        {"Thing": {"table": "things"}},
    )
    for statement in (
        "INSERT INTO things VALUES (NULL, 'A', '', 1), (NULL, 'B', '', 2), (NULL, 'C', '', 3)",
        "INSERT OR REPLACE INTO things VALUES (NULL, 'A', '', 4)",
        "INSERT OR IGNORE INTO things VALUES (NULL, 'B', '', 5)",
        "INSERT INTO things VALUES (NULL, 'B', '', 6) ON CONFLICT DO UPDATE SET n = 6",
        "UPDATE OR REPLACE things SET sku = 'C' WHERE sku = 'B'",
    ):
        twins.source.run(statement)
        twins.exchange()
        twins.assert_equal("SELECT sku, n FROM things ORDER BY sku")
    assert twins.target.rows("SELECT sku, n FROM things ORDER BY sku") == [("A", 4), ("C", 6)]


@only_sqlite
@pytest.mark.parametrize("sends_between", [False, True])
def test_a_reused_rowid_is_another_object(twins, sends_between):
    twins.create(
        """CREATE TABLE buyers (id integer PRIMARY KEY, name text);
        CREATE TABLE sales (id integer PRIMARY KEY, buyer integer REFERENCES buyers)""",
        {"Buyer": {"table": "buyers"}, "Sale": {"table": "sales"}},
    )
    twins.source.run("INSERT INTO buyers (name) VALUES ('Olga'), ('Anna')")
    twins.exchange()
    twins.target.run("CREATE TABLE invoices AS SELECT id AS buyer FROM buyers WHERE name = 'Anna'")

    for name in ("Boris", "Vera"):
        twins.source.run("DELETE FROM sales; DELETE FROM buyers WHERE id = 2")
        if sends_between:
            twins.exchange()
        twins.source.run(f"INSERT INTO buyers (name) VALUES ('{name}')")
        twins.source.run("INSERT INTO sales (buyer) VALUES (2)")
        twins.exchange()
        twins.source.run("UPDATE buyers SET name = name || '!' WHERE id = 2")
        twins.exchange()

        twins.assert_equal("SELECT name FROM buyers ORDER BY name")
        twins.assert_equal("SELECT name FROM sales JOIN buyers ON buyers.id = buyer")
        assert twins.target.rows("SELECT * FROM invoices JOIN buyers ON id = buyer") == []
    system = twins.sender.runtime.system()
    assert list(system.ids("Buyer")) == ["1", "2~2"]
    assert system.find("Sale", {"buyer": {"$type": "Buyer", "$id": "2~2"}}) == ["1~1"]
    assert system.find("Sale", {"buyer": {"$type": "Buyer", "$id": "2"}}) == []
