from contextlib import contextmanager

import pytest

from operator_app.core.problems import Kind, Trouble
from operator_app.core.settings.root import from_tables
from operator_app.host.sql import dialect, postgres
from tests.support.postgres import pgbouncer, silent_relay
from tests.support.shop import TABLES, new_id, only_postgres, only_sqlite, pull, save, saving, write

CUT = """
    SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid()
"""


@contextmanager
def outage(code):
    with pytest.raises(Trouble) as raised:
        yield
    assert (raised.value.problem.kind, raised.value.problem.code) == (Kind.OUTAGE, code)


@only_postgres
def test_a_connection_lost_before_the_commit_is_an_outage_and_the_next_try_works(shop):
    system = shop.system()
    job = saving("Product", new_id(), {"Name": "Чай"})

    with outage("sql_away"), system.session() as session:
        session.write([job])
        shop.run(CUT)
    assert shop.rows("SELECT * FROM products") == []

    write(system, job)
    assert shop.column("SELECT name FROM products") == ["Чай"]


@only_postgres
def test_a_session_does_not_go_on_over_a_new_connection(shop):
    system = shop.system()

    with outage("sql_transaction_lost"), system.session() as session:
        session.write([saving("Order", new_id(), {})])
        shop.run(CUT)
        with outage("sql_away"):
            system.find("Order", {"Number": "1"})
        session.write([saving("Order", new_id(), {})])

    assert shop.rows("SELECT * FROM orders") == []


def test_another_programs_lock_is_an_outage(shop, monkeypatch):
    monkeypatch.setattr(dialect, "LOCK_TIMEOUT", 0.05)
    system = shop.system()
    id = save(system, "Order", new_id(), {})
    shop.run("BEGIN; UPDATE orders SET number = 'held'")

    with outage("sql_busy"):
        save(system, "Order", id, {"Number": "ours"})

    shop.run("ROLLBACK")
    save(system, "Order", id, {"Number": "ours"})


@only_postgres
def test_a_server_that_stops_answering_is_an_outage(shop, monkeypatch):
    shop.add_triggers()
    with silent_relay(shop.url) as (shop.url, silence):
        system = shop.system()
        assert pull(system) == []
        silence()
        shop.run("INSERT INTO orders (number) VALUES ('1')")

        with monkeypatch.context() as patch, outage("sql_silent"):
            patch.setattr(postgres, "REPLY_TIMEOUT", 0.1)
            pull(system)

        assert pull(system) == [("Order", "1", False)]
        system.close()


@only_postgres
def test_nothing_is_left_in_a_connection_that_pgbouncer_hands_on(shop):
    state = """SELECT name, setting FROM pg_settings
        WHERE source = 'session' AND name <> 'application_name'
        UNION ALL SELECT name, statement FROM pg_prepared_statements ORDER BY 1"""
    with pgbouncer(shop.url) as shop.url, shop.connect() as application:
        before = application.execute(state).fetchall()
        system = shop.system()
        system.install()
        for number in range(7):
            save(system, "Product", new_id(), {"Name": str(number)})
        application.execute("INSERT INTO orders (number) VALUES ('1')")
        system.check()
        assert pull(system) == [("Order", "1", False)]

        assert application.execute(state).fetchall() == before


@only_postgres
def test_the_password_is_the_systems_secret(shop, clerk, monkeypatch):
    shop.add_triggers({})
    monkeypatch.delenv("EXCHANGE_OPERATOR_SECRET_SYSTEM")
    system = shop.system({})
    with outage("no_keyring"):
        system.check()
    monkeypatch.setenv("EXCHANGE_OPERATOR_SECRET_SYSTEM", "wrong")
    with outage("sql_away"):
        system.check()

    monkeypatch.setenv("EXCHANGE_OPERATOR_SECRET_SYSTEM", "пароль-1")
    system.check()


@only_postgres
def test_a_user_who_may_not_create_tables_works_once_the_owner_ran_the_script(shop, clerk):
    system = shop.system()
    with outage("sql_cannot_set_up"):
        save(system, "Product", new_id(), {"Name": "Чай"})

    shop.add_triggers()
    shop.run(f"GRANT ALL ON products TO {clerk}")

    save(system, "Product", new_id(), {"Name": "Чай"})
    assert write(system, saving("Order", "1", {}))[0].code == "sql_forbidden"


@only_sqlite
def test_a_missing_file_is_an_outage_and_is_not_created(shop, tmp_path):
    shop.url = shop.url.replace("shop.db", "typo.db")
    with outage("sql_away"):
        shop.system().check()
    assert not (tmp_path / "typo.db").exists()


@pytest.mark.parametrize(
    ("change", "title"),
    [
        ({"table": "order"}, "The database has no table “order”"),
        ({"columns": {"A": "nmber"}}, "The table “orders” has no column “nmber”"),
        ({"deleted": "number"}, "The column “number” of “orders” cannot mark a deletion"),
    ],
)
def test_the_check_names_what_is_not_as_the_settings_say(shop, change, title):
    shop.add_triggers()
    shop.system().check()
    with pytest.raises(Trouble, match=title):
        shop.system(TABLES | {"Order": TABLES["Order"] | change}).check()


@pytest.mark.parametrize(
    ("system", "reason"),
    [
        ({"url": "postgresql://u:hunter2@host/db"}, "holds a password"),
        ({"url": "mysql://host/db"}, "must start with"),
        (
            {"tables": {"A": {"table": "t", "colums": {}}}},
            "`colums`: is it `columns`. - at `system.tables.A`",
        ),
        ({"tables": {"A": {"table": "t"}, "B": {"table": "t"}}}, "`t` twice"),
        ({"tables": {"A": {"table": "t", "columns": {"a": "c", "b": "c"}}}}, "one column"),
        ({"tables": {"A": {"table": "t", "schema": "s"}}}, "PostgreSQL only"),
    ],
)
def test_wrong_settings_are_refused(system, reason):
    with pytest.raises(Trouble, match=reason) as refused:
        from_tables({"system": {"kind": "sql", "url": "sqlite:///a.db"} | system})
    assert "hunter2" not in str(refused.value)
