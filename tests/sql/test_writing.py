from decimal import Decimal

import pytest

from operator_app.core.problems import Kind, Problem
from operator_app.core.references import EMPTY_ID
from operator_app.core.system import Done, Job
from tests.support.shop import TABLES, new_id, only_postgres, read, ref, save, saving, write


def product(name, **more):
    return saving("Product", new_id(), {"Name": name, **more})


def test_an_order_lands_in_its_table_and_its_lines_in_the_child_table(shop):
    system = shop.system()
    tea = save(system, "Product", new_id(), {"Name": "Чай"})
    lines = [{"Product": ref("Product", tea), "Quantity": q} for q in (Decimal("2.500"), 1)]
    order = {"Number": "7", "Gift": None, "Currency": ref("Currency", "rub"), "Lines": lines}

    id = save(system, "Order", new_id(), order)

    assert shop.rows("SELECT id, number, currency FROM orders") == [(int(id), "7", "rub")]
    stored = shop.rows("SELECT order_id, product_id, quantity FROM order_lines ORDER BY id")
    assert [tuple(map(str, row)) for row in stored] == [(id, tea, "2.500"), (id, tea, "1")]
    assert read(system, "Order", id) == order


def test_an_update_leaves_the_columns_that_the_message_does_not_name(shop):
    system = shop.system()
    id = save(system, "Product", new_id(), {"Name": "Чай", "Price": 1})
    shop.run("UPDATE products SET note = 'mine'")

    save(system, "Product", id, {"Price": 2})

    assert shop.rows("SELECT name, CAST(price AS text), note FROM products") == [
        ("Чай", "2", "mine")
    ]


def test_lines_are_replaced_only_when_they_differ(shop):
    system = shop.system()
    id = save(system, "Order", new_id(), {"Number": "1", "Lines": [{"Quantity": 1}]})
    shop.run("UPDATE order_lines SET packed_by = 'Ann'")

    save(system, "Order", id, {"Number": "2", "Lines": [{"Quantity": 1}]})
    save(system, "Order", id, {"Number": "3"})
    assert shop.column("SELECT packed_by FROM order_lines") == ["Ann"]

    save(system, "Order", id, {"Lines": [{"Quantity": 3}, {"Quantity": 2}]})
    assert [line["Quantity"] for line in read(system, "Order", id)["Lines"]] == [3, 2]
    save(system, "Order", id, {"Lines": []})
    assert shop.rows("SELECT * FROM order_lines") == []


def test_a_counter_picks_ids_that_the_application_does_not_then_collide_with(shop):
    shop.run("""
        CREATE TABLE groups (id {counter}, name text, parent integer REFERENCES groups (id));
        INSERT INTO groups (name) VALUES ('theirs');
    """)
    system = shop.system({"Group": {"table": "groups"}})
    assert not system.accepts_id("Group", "500")
    top = new_id()

    outcomes = write(
        system,
        saving("Group", top, {"name": "top"}),
        saving("Group", new_id(), {"name": "child", "parent": ref("Group", top)}),
        saving("Group", top, {"name": "renamed"}),
    )
    shop.run("INSERT INTO groups (name) VALUES ('later')")

    assert [outcome.written[0].id for outcome in outcomes] == ["2", "3", "2"]
    assert shop.rows("SELECT * FROM groups WHERE id > 1 ORDER BY id") == [
        (2, "renamed", None),
        (3, "child", 2),
        (4, "later", None),
    ]


def test_a_table_that_neither_holds_nor_makes_the_id_says_so(shop):
    shop.run("CREATE TABLE codes (id bigint PRIMARY KEY, name text)")
    system = shop.system({"Code": {"table": "codes"}})

    assert [system.accepts_id("Code", id) for id in ("12", "012", "x")] == [True, False, False]
    assert write(system, saving("Code", new_id(), {}))[0].code == "sql_no_id"


def test_a_deletion_sets_the_mark_and_a_later_save_clears_it(shop):
    system = shop.system()
    id = save(system, "Order", new_id(), {"Number": "1"})

    save(system, "Order", id, None)
    assert shop.column("SELECT is_deleted FROM orders") == [True]
    assert read(system, "Order", id) is None

    save(system, "Order", id, {})
    assert read(system, "Order", id)["Number"] == "1"


def test_without_a_mark_the_row_and_its_lines_are_deleted(shop):
    system = shop.system(TABLES | {"Order": TABLES["Order"] | {"deleted": ""}})
    id = save(system, "Order", new_id(), {"Lines": [{"Quantity": 1}]})

    save(system, "Order", id, None)

    assert shop.rows("SELECT id FROM orders UNION ALL SELECT id FROM order_lines") == []


@pytest.mark.parametrize("empty", [None, "", ref("Other", EMPTY_ID)])
def test_an_empty_reference_is_null(shop, empty):
    save(shop.system(), "Order", new_id(), {"Gift": empty})
    assert shop.column("SELECT product_id FROM orders") == [None]


@pytest.mark.parametrize("place", [0, 1, 37, 99])
def test_one_bad_message_among_many_is_found_and_only_those_before_it_are_written(shop, place):
    jobs = [product(f"good {number}") for number in range(100)]
    jobs[place] = product(None)

    outcomes = write(shop.system(), *jobs)

    assert [type(outcome) for outcome in outcomes] == [Done] * place + [Problem]
    assert outcomes[-1].kind is Kind.REFUSAL
    assert "name" in outcomes[-1].title()
    assert shop.column("SELECT count(*) FROM products") == [place]


def test_a_batch_has_the_effect_of_its_messages_one_by_one(shop):
    system = shop.system()
    old, new = save(system, "Product", new_id(), {"Name": "unique"}), new_id()

    outcomes = write(
        system,
        saving("Order", new_id(), {"Number": "first"}),
        saving("Product", old, None),
        saving("Product", new, {"Name": "unique", "Price": 1}),
        saving("Order", new_id(), {"Gift": ref("Product", new)}),
        saving("Product", new, {"Price": 2}),
    )

    assert [type(outcome) for outcome in outcomes] == [Done] * 5
    assert outcomes[2].written[0].content == b'{"Name":"unique","Price":1}'
    assert read(system, "Product", new) == {"Name": "unique", "Price": 2}


def test_a_message_writes_all_of_its_objects_or_none(shop):
    system = shop.system()
    job = Job("both", product("good").writes + product(None).writes)

    assert isinstance(write(system, job)[0], Problem)

    assert shop.rows("SELECT * FROM products") == []
    with system.session() as session:
        assert session.applied(["both"]) == {}


def test_a_deferred_foreign_key_fails_its_own_message_and_not_the_commit(shop):
    shop.run("""
        CREATE TABLE parts (
            id text PRIMARY KEY, whole text REFERENCES parts (id) DEFERRABLE INITIALLY DEFERRED
        )
    """)
    system = shop.system({"Part": {"table": "parts"}})

    with system.session() as session:
        good, bad = session.write(
            [saving("Part", "a", {}), saving("Part", "b", {"whole": ref("Part", "nowhere")})]
        )
        session.write([saving("Part", "c", {"whole": ref("Part", "a")})])

    assert isinstance(good, Done)
    assert bad.kind is Kind.FAULT
    assert bad.title() == "“whole” in “parts” would refer to a row that does not exist"
    assert shop.column("SELECT id FROM parts ORDER BY id") == ["a", "c"]


def test_the_key_commits_with_the_write_and_not_without_it(shop):
    system = shop.system()
    kept, lost = saving("Order", new_id(), {}), product("lost")
    kept.key = "длинный\0ключ" * 500
    write(system, kept)
    with pytest.raises(ZeroDivisionError), system.session() as session:
        session.write([lost])
        raise ZeroDivisionError

    with shop.system().session() as session:
        assert session.applied([kept.key, lost.key]) == {kept.key: [("Order", "1")]}
    assert shop.rows("SELECT * FROM products") == []


def test_a_key_that_took_effect_cannot_take_effect_again(shop):
    job = saving("Order", new_id(), {})
    write(shop.system(), job)

    [again] = write(shop.system(), job)

    assert again.kind is Kind.FAULT
    assert shop.column("SELECT count(*) FROM orders") == [1]


def test_a_field_with_no_column_is_refused_skipped_or_kept_as_the_settings_say(shop):
    data = {"Name": "Чай", "Вес": Decimal("0.10"), "Бренд": ref("Brand", "b")}

    [refused] = write(shop.system(), saving("Product", new_id(), data))
    assert refused.title() == "The table “products” has no column set for: Вес, Бренд"

    skipping = shop.system({"Product": TABLES["Product"] | {"skip_other_fields": True}})
    id = save(skipping, "Product", new_id(), data)
    assert read(skipping, "Product", id) == {"Name": "Чай", "Price": None}

    keeping = shop.system({"Product": TABLES["Product"] | {"rest": "note"}})
    save(keeping, "Product", id, data)
    assert read(keeping, "Product", id) == data | {"Price": None}


@pytest.mark.parametrize(
    ("type", "data", "code"),
    [
        ("Unknown", {}, "sql_type_unmapped"),
        ("Order", [1], "sql_not_rows"),
        ("Order", {"Lines": "none"}, "sql_not_rows"),
        ("Order", {"Lines": [1]}, "sql_not_rows"),
        ("Order", {"Gift": ref("Service", new_id())}, "sql_wrong_reference"),
        ("Order", {"Number": ref("Service", new_id())}, "sql_wrong_reference"),
    ],
)
def test_data_of_the_wrong_shape_is_refused(shop, type, data, code):
    [problem] = write(shop.system(), saving(type, new_id(), data))
    assert (problem.code, problem.kind) == (code, Kind.REFUSAL)
    assert "{" not in problem.advice()


def test_a_retry_sees_the_table_as_it_was_mended(shop):
    system = shop.system({"Brand": {"table": "brands"}})
    job = saving("Brand", "b", {"name": "x"})

    assert write(system, job)[0].title() == "The database has no table “brands”"
    shop.run("CREATE TABLE brands (id text PRIMARY KEY)")
    assert write(system, job)[0].code == "sql_field_unmapped"
    shop.run("ALTER TABLE brands ADD name text")
    assert isinstance(write(system, job)[0], Done)


def test_names_and_values_stay_text(shop):
    table, column = 'Та"б%s; DROP TABLE products --', "se'lect %(x)s ? $$"
    shop.run(f'''CREATE TABLE "{table.replace('"', '""')}" ("{column}" text, "order" text)''')
    type = "It's $$ 100%"
    tables = {type: {"table": table, "id": column, "columns": {"a'b": "order"}}}
    shop.add_triggers(tables)
    system = shop.system(tables)
    text = "'); DELETE FROM products; -- %s \\"

    save(system, type, text, {"a'b": "first"})
    save(system, type, text, {"a'b": text})

    assert read(system, type, text) == {"a'b": text}
    assert system.find(type, {"a'b": text}) == list(system.ids(type)) == [text]


def test_a_computed_column_goes_out_but_is_not_written(shop):
    shop.run("""
        CREATE TABLE squares (
            id text PRIMARY KEY, side integer, area integer GENERATED ALWAYS AS (side * side) STORED
        )
    """)
    system = shop.system({"Square": {"table": "squares"}})

    [done] = write(system, saving("Square", "s", {"side": 3, "area": 1}))

    assert done.written[0].content == b'{"side":3,"area":9}'


def test_an_empty_part_of_a_natural_key_matches_null(shop):
    system = shop.system()
    shop.run("INSERT INTO orders (number) VALUES ('7')")

    assert system.find("Order", {"Number": "7", "Currency": ""}) == ["1"]
    assert system.find("Order", {"Number": 7}) == ["1"]
    assert system.find("Product", {"Price": "free"}) == []


@only_postgres
def test_tables_can_be_in_another_schema(shop):
    shop.run("""
        CREATE SCHEMA "Sales";
        CREATE TABLE "Sales".products (id text PRIMARY KEY, copy_of uuid REFERENCES products (id));
    """)
    tables = TABLES | {"Offer": {"schema": "Sales", "table": "products"}}
    shop.add_triggers(tables)
    system = shop.system(tables)
    data = {"copy_of": ref("Product", save(system, "Product", new_id(), {"Name": "Чай"}))}

    save(system, "Offer", "o", data)

    assert read(system, "Offer", "o") == data
