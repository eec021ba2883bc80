"""A value comes back as it went in, or its message fails with the field's name."""

from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from operator_app.core import codec
from operator_app.core.problems import Problem
from tests.support.shop import only_postgres, only_sqlite, ref, saving, write

LONG = Decimal("12345678901234567890123456.789012345670")
SPOILED, WRONG = "sql_would_spoil", "sql_wrong_value"
ANYWHERE = [
    ("text", "Ёж\n'\"", "Ёж\n'\""),
    ("text", Decimal("1.50"), "1.50"),
    ("text", "", ""),
    ("text", "a\0b", WRONG),
    ("text", [1], WRONG),
    ("bigint", Decimal("2.000"), 2),
    ("bigint", 2**63 - 1, 2**63 - 1),
    ("bigint", "", None),
    ("bigint", 2**63, WRONG),
    ("bigint", Decimal("1E+300"), WRONG),
    ("bigint", Decimal("2.5"), SPOILED),
    ("bigint", "007", SPOILED),
    ("boolean", False, False),
    ("boolean", "maybe", WRONG),
    ("double precision", Decimal("0.1"), Decimal("0.1")),
    ("double precision", LONG, SPOILED),
    ("bigint", "NaN", WRONG),
    ("numeric", "1,5", WRONG),
    ("json", {"a": [LONG, ref("T", "1")]}, {"a": [LONG, ref("T", "1")]}),
    ("json", ref("T", "1"), ref("T", "1")),
    ("json", "text", "text"),
    ("timestamp", "0001-01-01T00:00:00", "0001-01-01T00:00:00"),
]
IN_POSTGRES = [
    ("numeric", LONG, LONG),
    ("numeric", 10**38 - 1, 10**38 - 1),
    ("numeric(6,2)", Decimal("1719.5000"), Decimal("1719.50")),
    ("numeric(6,2)", Decimal("1719.505"), SPOILED),
    ("numeric(6,2)", Decimal("0.0001"), SPOILED),
    ("numeric(6,2)", 10000, WRONG),
    ("amount", Decimal("1.001"), SPOILED),
    ("money", Decimal("1719.50"), Decimal("1719.50")),
    ("real", Decimal("16777.2171"), SPOILED),
    ("varchar(3)", "Чай", "Чай"),
    ("varchar(3)", "Чай ", SPOILED),
    ("char(5)", "ab", "ab"),
    ("jsonb", [LONG], [LONG]),
    ("text[]", ["a", "b"], ["a", "b"]),
    ("bytea", "AAEC" * 30, "AAEC" * 30),
    ("uuid", "not one", WRONG),
    ("date", "2026-02-01T00:00:00", "2026-02-01"),
    ("date", "2026-02-01T10:00:00", SPOILED),
    ("date", "01.02.2026", WRONG),
    ("timestamp", "2026-02-01T10:00:00+03:00", SPOILED),
    ("inet", "nowhere", "sql_refused"),
]
IN_SQLITE = [
    ("DECIMAL TEXT", LONG, LONG),
    ("DECIMAL(38,12)", LONG, SPOILED),
    ("DECIMAL(10,2)", Decimal("1719.50"), Decimal("1719.5")),
    ("STRING", "007", SPOILED),
    ("", "007", "007"),
    ("", 10**30 + 1, SPOILED),
    ("JSON", LONG, SPOILED),
    ("BLOB", "AAEC", "AAEC"),
]


def outcomes_of(shop, cases):
    """Each case's value after a round trip, as JSON so that every digit counts, or its problem."""
    columns = ", ".join(f"c{number} {case[0]}" for number, case in enumerate(cases))
    shop.run(f"CREATE TABLE things (id text PRIMARY KEY, {columns})")
    system = shop.system({"Thing": {"table": "things"}})
    for number, (declared, value, _) in enumerate(cases):
        [outcome] = write(system, saving("Thing", "t", {f"c{number}": value}))
        if isinstance(outcome, Problem):
            assert outcome.code == "sql_refused" or outcome.title().startswith(f"c{number} is ")
            yield declared, codec.encode(outcome.code)
        else:
            yield declared, codec.encode(codec.decode(outcome.written[0].content)[f"c{number}"])


def expected(cases):
    return [(declared, codec.encode(result)) for declared, _, result in cases]


def test_the_columns_that_both_databases_have(shop):
    assert list(outcomes_of(shop, ANYWHERE)) == expected(ANYWHERE)


@only_postgres
def test_the_columns_of_postgresql(shop):
    shop.run("CREATE DOMAIN amount AS numeric(10, 2)")
    assert list(outcomes_of(shop, IN_POSTGRES)) == expected(IN_POSTGRES)


@only_sqlite
def test_the_columns_of_sqlite(shop):
    assert list(outcomes_of(shop, IN_SQLITE)) == expected(IN_SQLITE)


def test_no_number_is_ever_stored_as_another(shop):
    kinds = ["integer", "real", "double precision", "numeric(12,3)", "{decimal}"]
    columns = ", ".join(f"c{number} {kind}" for number, kind in enumerate(kinds))
    shop.run(f"CREATE TABLE things (id text PRIMARY KEY, {columns})")
    system = shop.system({"Thing": {"table": "things"}})

    @given(st.integers(-(10**38), 10**38) | st.integers(-(10**9), 10**9), st.integers(0, 12))
    def check(digits, scale):
        number = Decimal(f"{digits}E-{scale}")
        with system.session() as session:
            for field in (f"c{place}" for place in range(len(kinds))):
                [outcome] = session.write([saving("Thing", "t", {field: number})])
                if isinstance(outcome, Problem):
                    assert field != "c4"
                else:
                    assert codec.decode(outcome.written[0].content)[field] == number

    check()
