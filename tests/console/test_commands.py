import pytest
from click.testing import CliRunner

from operator_app.cli import _root
from operator_app.core import codec
from operator_app.core.states import Queue
from operator_app.store.locks import Owner
from tests.support.console import PICKY, edit_at_both, exchange
from tests.support.stepped import envelope


@pytest.fixture
def call(shop):
    def call(*arguments, status=0, input=None):
        arguments = ["--home", *map(str, (shop.store.home.path, *arguments))]
        result = CliRunner().invoke(_root, arguments, input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return call


@pytest.fixture
def failures(shop):
    shop.use_handlers(PICKY)
    shop.apply(
        envelope("a", {"refused": "Нет склада 1"}, type="Order"),
        envelope("b", {"refused": "Нет склада 2"}, type="Order"),
        envelope("a", {"n": 2}, type="Order"),
        b"\x1b[2Jjunk",
    )


def lines_of(result):
    return [codec.decode(line) for line in result.stdout.splitlines()]


def test_list_prints_every_match_as_json_and_a_page_as_a_table(shop, call):
    shop.apply(*(envelope(f"item-{n}", {"name": "Чай"}) for n in range(1200)))
    listed = lines_of(call("messages", "list", "--json", "--queue", "inbox", "--search", "чай"))
    assert (len(listed), listed[0]["subject"], listed[0]["state"]) == (1200, "item-1199", "done")
    table = call("messages", "list", "--state", "done")
    assert (len(table.stdout.splitlines()), "There are more" in table.stderr) == (101, True)


def test_show_explains_a_message_and_gives_its_exact_body(call, failures):
    assert "Order was refused: Нет склада 1" in call("messages", "show", 1).stdout
    assert "Blocked by: message 1" in call("messages", "show", 3).stdout
    assert "\x1b" not in call("messages", "show", 4).stdout
    assert call("messages", "show", 4, "--body").stdout_bytes == b"\x1b[2Jjunk"
    assert lines_of(call("messages", "show", 3, "--json"))[0]["blocked_by"]["id"] == 1
    assert "no message 99" in call("messages", "show", 99, status=2).stderr


def test_discard_asks_first_and_by_default_takes_only_the_failed(shop, call, failures):
    call("messages", "discard", input="n\n", status=1)
    assert "discarded" not in shop.states()
    assert "discarded: 3" in call("messages", "discard", "--yes").stderr
    assert shop.states() == ["discarded", "discarded", "pending", "discarded"]
    call("messages", "retry", 1, 99, status=2)
    result = call("messages", "retry", "--state", "discarded", "--search", "СКЛАДА")
    assert "retried: 2" in result.stderr


def test_a_group_of_errors_is_noted_and_retried_by_its_short_id(call, failures):
    group = lines_of(call("errors", "list", "--json"))[0]["group"]
    call("errors", "note", group, "Ждём склад")
    assert "Note: Ждём склад" in call("errors", "list").stdout
    assert "retried: 2" in call("errors", "retry", group).stderr
    assert "no group" in call("errors", "discard", group, "--yes", status=2).stderr
    assert "Messages retried: 2" in call("journal", "--by", "operator").stdout


def test_a_message_is_edited_from_standard_input(shop, call, failures):
    copy = call("messages", "edit", 4, "-", input=envelope("c", {"n": 1})).stdout.strip()
    shop.work()
    assert shop.records()["Item", "c"] == {"n": 1}
    assert "Copy of:    message 4" in call("messages", "show", copy).stdout


def test_the_id_map_goes_out_and_comes_back(shop, call, tmp_path):
    shop.save("Item", "1", {})
    call("ids", "link", "erp", "Item", "=1+1", "Item", "1")
    header = "node,remote_type,remote_id,local_type,local_id"
    assert call("ids", "export").stdout.splitlines() == [header, "erp,Item,'=1+1,Item,1"]
    call("ids", "export", "--semicolons", file := tmp_path / "ids.csv")
    call("ids", "unlink", "erp", "Item", "=1+1")
    assert "added: 1" in call("ids", "import", file).stderr
    file.write_text(f"{header}\nerp,Item,=1+1,Item,2\n")
    assert "line 2: Item =1+1 of erp is already" in call("ids", "import", file, status=2).stderr
    assert "=1+1" in call("ids", "list", "--search", "1").stdout


def test_a_losing_version_is_shown_and_taken(shop, make_node, call):
    erp = make_node("erp")
    erp.save("Item", "tea", {"price": 1})
    exchange(erp, shop)
    edit_at_both(erp, shop, "Item", "tea", {"price": 2}, {"price": 3})
    exchange(erp, shop)
    story = call("objects", "show", "Item", "tea").stdout
    (lost,) = [line.split()[0] for line in story.splitlines() if " lost " in line]
    assert '+  "price": 2' in call("objects", "diff", lost).stdout
    call("objects", "take", lost)
    exchange(erp, shop)
    assert erp.records() == shop.records() == {("Item", "tea"): {"price": 2}}
    assert "sent again: 1" in call("objects", "send", "Item", "--all").stderr


def test_a_dead_engines_lock_is_listed_and_aborted(shop, call):
    shop.receive(envelope("a", {}))
    lock = shop.store.claims.claim(Queue.INBOX, Owner("run", "inbox 1"), 1).lock
    listed = call("workers", "list")
    assert "inbox 1" in listed.stdout and "No engine runs" in listed.stderr
    call("workers", "abort", lock)
    assert shop.states() == ["failed"]
