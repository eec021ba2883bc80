"""A node gets another system, another name, or another node's backup."""

import shutil

import pytest

from operator_app.connectors.sql.operations import install
from operator_app.core.identity import Answer
from operator_app.operations import backup, ids, recovery, settings
from tests.support.nodes import RealNode
from tests.support.restores import SCHEMA, TABLES
from tests.support.shop import only_sqlite
from tests.support.upkeep import refusal


def names_at(home):
    return sorted(data["name"] for data in home.records().values())


def test_production_takes_nothing_for_the_objects_of_staging(homes, shop, other_database):
    web, office = homes.add_shop(shop), homes.add("office")
    office.save("Buyer", "B", {"name": "Beef"})
    homes.exchange()
    shop.run("INSERT INTO buyers (name) VALUES ('Test')")
    homes.exchange()
    other_database.run(SCHEMA)
    web.configure(system={"url": other_database.url})
    install(web.node)
    other_database.run("INSERT INTO buyers (name) VALUES ('Television'), ('Fridge')")
    office.save("Buyer", "B", {"name": "Beef, 1 kg"})
    homes.exchange()
    assert recovery.held_for(web.node).code == "system_changed"
    assert other_database.column("SELECT name FROM buyers ORDER BY id") == ["Television", "Fridge"]

    recovery.go_ahead(web.node)
    homes.exchange()
    held = ["Beef, 1 kg", "Fridge", "Television"]
    assert sorted(other_database.column("SELECT name FROM buyers")) == held
    assert names_at(office) == sorted([*held, "Test"])
    homes.assert_all_is_well()


@only_sqlite
@pytest.mark.parametrize("is_behind", [False, True])
def test_a_database_that_has_moved_is_asked_about_only_if_it_is_behind(homes, shop, is_behind):
    web, office = homes.add_shop(shop), homes.add("office")
    file = shop.url.removeprefix("sqlite:///")
    office.save("Buyer", "A", {"name": "Anna"})
    homes.exchange()
    shutil.copy(file, f"{file}.moved")
    if is_behind:
        office.save("Buyer", "B", {"name": "Boris"})
        homes.exchange()
    web.configure(system={"url": f"{shop.url}.moved"})
    homes.exchange()
    if is_behind:
        assert refusal(recovery.go_ahead, web.node).code == "answer_needed"
        recovery.go_ahead(web.node, Answer.SAME)
    recovery.send_again(office.node)
    homes.exchange()
    assert len(list(web.runtime.system().ids("Buyer"))) == 1 + is_behind
    homes.assert_all_is_well()


def test_going_from_the_record_store_to_sql_doubles_no_partner(homes, shop):
    web, office = homes.add("shop", types={"Buyer": {"natural_key": ["inn"]}}), homes.add("office")
    office.save("Buyer", "B", {"name": "Вега", "inn": "77"})
    homes.exchange()
    shop.run(SCHEMA)
    shop.run("INSERT INTO buyers (name, inn) VALUES ('Вега', '77')")
    web.configure(system=shop.settings(TABLES))
    install(web.node)
    recovery.send_again(office.node)
    homes.exchange()
    assert recovery.held_for(web.node).code == "system_changed"
    assert refusal(recovery.go_ahead, web.node, Answer.SAME).code == "other_kind"
    recovery.go_ahead(web.node)
    homes.exchange()
    assert shop.column("SELECT name FROM buyers") == names_at(office) == ["Вега"]

    ids.unlink(web.node, ("office", "Buyer", "B"))
    recovery.send_again(office.node)
    homes.exchange()
    assert shop.column("SELECT name FROM buyers") == ["Вега"]
    homes.assert_all_is_well()


def test_a_renamed_node_keeps_its_links_on_both_sides(homes):
    web, office = homes.add("shop"), homes.add("office")
    for id in "123":
        web.save("Buyer", id, {"name": id})
    homes.exchange()
    web.save("Buyer", "1", {"name": "edited"})
    web.work()  # this one is in the outbox by now
    web.configure(node="shop-msk")
    web.save("Buyer", "2", None)
    office.save("Buyer", "3", {"name": "edited there"})
    assert {it["source"] for it in homes.exchange()} == {"shop-msk", "office"}
    assert names_at(web) == names_at(office) == ["edited", "edited there"]
    homes.assert_all_is_well()


def test_a_renamed_node_of_a_home_keeps_its_links_and_its_mark(homes, shop):
    shop.run(SCHEMA)
    home = homes.add("office", nodes={"shop": {"system": shop.settings(TABLES)}})
    install(home.node.of_node("shop"))
    shop.run("INSERT INTO buyers (name) VALUES ('Anna')")
    home.save("Buyer", "B", {"name": "Boris"})
    homes.exchange()
    settings.change(home.node, lambda old: old | {"nodes": {"site": old["nodes"]["shop"]}})
    home.runtime.refresh()
    shop.run("UPDATE buyers SET name = name || '!'")
    recovery.send_again(home.node)
    homes.exchange()
    assert sorted(shop.column("SELECT name FROM buyers")) == names_at(home) == ["Anna!", "Boris!"]
    homes.assert_all_is_well()


def test_another_nodes_backup_is_asked_about(tmp_path):
    file = tmp_path / "office.db"
    with RealNode(tmp_path / "office") as office, RealNode(tmp_path / "shop") as web:
        backup.make(office.node, file)
        assert backup.of_another_node(office.path, file) is None
        assert backup.of_another_node(tmp_path / "new home", file) is None
        declined = web.call("restore", file, status=1)
        assert "is a backup of “office”, but this home is “shop”" in declined.stderr
        assert web.node.settings.node == "shop"
        web.call("restore", file, "--yes")
        assert web.node.settings.node == "office"
