"""What a database does without an error, and the exchange must not take for a success."""

from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from operator_app.core.system import Done
from tests.support.shop import TABLES, new_id, only_postgres, read, save, saving, write
from tests.support.waiting import until

UNMARKED = TABLES | {"Order": TABLES["Order"] | {"deleted": ""}}
THINGS = {"Thing": {"table": "things"}}


@only_postgres
@pytest.mark.parametrize(
    ("guarded", "visible", "tables", "data", "code"),
    [
        ("orders", True, TABLES, {"Number": "2"}, "sql_row_unchanged"),
        ("orders", True, TABLES, None, "sql_row_unchanged"),
        ("orders", True, UNMARKED, None, "sql_row_unchanged"),
        ("orders", False, UNMARKED, None, "sql_row_hidden"),
        ("orders", False, TABLES, {"Number": "2"}, "sql_forbidden"),
        ("order_lines", True, TABLES, {"Lines": []}, "sql_row_unchanged"),
    ],
)
def test_a_write_that_row_security_passes_over_fails(
    shop, clerk, guarded, visible, tables, data, code
):
    shop.add_triggers()
    shop.run(f"GRANT ALL ON orders, order_lines, orders_id_seq TO {clerk}")
    system = shop.system(tables)
    id = save(system, "Order", new_id(), {"Number": "1", "Lines": [{"Quantity": 1}]})
    shop.run(f"""ALTER TABLE {guarded} ENABLE ROW LEVEL SECURITY;
        CREATE POLICY reading ON {guarded} FOR SELECT USING ({visible})""")

    [problem] = write(system, saving("Order", id, data, new=False))

    assert (problem.code, problem.params["table"]) == (code, guarded)
    assert shop.rows("SELECT number, is_deleted FROM orders, order_lines") == [("1", False)]


def test_an_update_that_a_trigger_skips_fails_unless_it_changed_nothing(shop):
    system = shop.system()
    id = save(system, "Product", new_id(), {"Name": "Чай"})
    shop.run(
        "CREATE TRIGGER frozen BEFORE UPDATE ON products BEGIN SELECT RAISE(IGNORE); END"
        if shop.kind == "sqlite"
        else """CREATE FUNCTION skip() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
        CREATE TRIGGER frozen BEFORE UPDATE ON products FOR EACH ROW EXECUTE FUNCTION skip()"""
    )

    save(system, "Product", id, {"Name": "Чай"})
    assert write(system, saving("Product", id, {"Name": "Кофе"}))[0].code == "sql_row_unchanged"


def test_a_column_is_read_and_written_from_the_moment_it_is_added(shop):
    shop.run("CREATE TABLE things (id text PRIMARY KEY, a integer)")
    system = shop.system({"Thing": {"table": "things", "skip_other_fields": True}})
    save(system, "Thing", "t", {"a": 1})
    assert read(system, "Thing", "t") == {"a": 1}

    shop.run("ALTER TABLE things ADD b integer; UPDATE things SET b = 2")
    assert read(system, "Thing", "t") == {"a": 1, "b": 2}
    shop.run("ALTER TABLE things ADD c integer")
    save(system, "Thing", "t", {"c": 3})
    assert shop.column("SELECT c FROM things") == [3]


@only_postgres
def test_work_that_waited_for_a_migration_sees_its_result(shop):
    shop.run("CREATE TABLE things (id text PRIMARY KEY, price numeric(12, 4))")
    system = shop.system(THINGS)
    save(system, "Thing", "old", {"price": 1})
    job = saving("Thing", "new", {"price": Decimal("1.2345")})

    def in_thread(work, *args):
        try:
            return work(system, *args)
        finally:
            system.close()

    with ThreadPoolExecutor(2) as threads, shop.connect() as migration:
        with migration.transaction():
            migration.execute("ALTER TABLE things ALTER price TYPE numeric(12, 2), ADD vat integer")
            writing = threads.submit(in_thread, write, job)
            reading = threads.submit(in_thread, read, "Thing", "old")
            waiting = (
                "SELECT count(*) FROM pg_locks WHERE relation = 'things'::regclass AND NOT granted"
            )
            until(lambda: shop.column(waiting) == [2])

        assert writing.result()[0].code == "sql_would_spoil"
        assert reading.result() == {"price": 1, "vat": None}


def test_a_new_row_none_of_whose_fields_has_a_column_is_refused(shop):
    system = shop.system(TABLES | {"Order": TABLES["Order"] | {"skip_other_fields": True}})

    [header] = write(system, saving("Order", new_id(), {"number": "1", "Номер": "1"}))
    [line] = write(system, saving("Order", new_id(), {"Lines": [{"Количество": 1}]}))

    assert header.title() == "None of the fields has a column in “orders”: number, Номер"
    assert line.title() == "None of the fields has a column in “order_lines”: Количество"
    assert shop.rows("SELECT * FROM orders") == []
    save(system, "Order", save(system, "Order", new_id(), {"Number": "1"}), {"Номер": "2"})


def test_a_mapped_field_that_never_comes_is_pointed_out_once(shop):
    system = shop.system()

    for name in ("Чай", "Кофе"):
        save(system, "Product", new_id(), {"Name": name})

    assert [notice.title() for notice in shop.notices] == [
        "No message has brought the field “Price”, so new rows of “products” lack “price”"
    ]


def test_a_field_that_a_message_lacks_stays_in_the_column_for_other_fields(shop):
    system = shop.system({"Product": TABLES["Product"] | {"rest": "note"}})
    id = save(system, "Product", new_id(), {"Name": "Чай", "Вес": 1, "Сорт": 1})

    save(system, "Product", id, {"Сорт": 2})

    assert read(system, "Product", id) == {"Name": "Чай", "Price": None, "Вес": 1, "Сорт": 2}


def test_refused_rows_use_up_no_more_than_an_id_a_try(shop):
    shop.run("CREATE TABLE things (id {counter}, n integer CHECK (n % 3 <> 1))")
    system = shop.system(THINGS)
    jobs = [saving("Thing", new_id(), {"n": n}) for n in range(90)]

    while jobs:
        jobs = jobs[len(write(system, *jobs[:20])) :]

    shop.run("INSERT INTO things (n) VALUES (0)")
    [(count, last)] = shop.rows("SELECT count(*), max(id) FROM things")
    assert count == 61
    assert last <= 91


@pytest.mark.parametrize(
    ("data", "title"),
    [
        ({"name": None}, "“name” in “things” must not be empty"),
        ({"code": "a", "kind": 1}, "“code, kind” must be unique in “things”, and another row"),
        ({"name": "FIRST"}, "“name” must be unique in “things”"),
        ({"kind": -1}, "The value of “kind” breaks the rule “"),
        ({"whole": "nowhere"}, "“whole” in “things” would refer to a row that does not exist"),
        (None, "The row of “things” cannot be deleted while other rows refer to it"),
    ],
)
def test_a_broken_rule_names_its_column(shop, data, title):
    shop.run("""
        CREATE TABLE things (
            id text PRIMARY KEY, name text NOT NULL, code text, kind integer CHECK (kind > 0),
            whole text REFERENCES things, UNIQUE (code, kind)
        );
        CREATE UNIQUE INDEX by_name ON things (lower(name));
        INSERT INTO things VALUES ('2', 'second', NULL, NULL, NULL), ('1', 'first', 'a', 1, '2');
    """)

    [problem] = write(shop.system(THINGS), saving("Thing", "2", data))

    assert problem.title().startswith(title)
    assert problem.detail


def test_a_blocked_edit_is_not_written_over_a_later_one(shop):
    system = shop.system()
    tea, coffee = (save(system, "Product", new_id(), {"Name": name}) for name in ("a", "b"))
    blocked = saving("Product", tea, {"Name": "b", "Price": 1})
    assert write(system, blocked)[0].code == "sql_duplicate"
    shop.run("UPDATE products SET price = 5 WHERE name = 'a'")

    swap = saving("Product", coffee, {"Name": "a"})
    assert write(system, swap)[0].code == "sql_duplicate"
    assert read(system, "Product", tea) == {"Name": "a", "Price": 5}

    assert isinstance(write(system, blocked)[0], Done)
    with system.session() as session:
        assert session.applied([swap.key]) == {swap.key: [("Product", coffee)]}
    assert read(system, "Product", coffee)["Name"] == "a"
