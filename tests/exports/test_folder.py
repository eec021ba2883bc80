"""The watched folder, and how files without an end mark become whole exports."""

import json
import os
import stat
import sys
from pathlib import Path

import pytest

from operator_app.connectors.commerceml import completeness, folder
from operator_app.connectors.commerceml.exports import Action
from operator_app.core.problems import Trouble
from operator_app.exchange import alerts as concerns
from tests.support.commerceml import (
    catalog_file,
    offer,
    offers_file,
    orders_file,
    product,
    products,
    tag,
    zipped,
)
from tests.support.commerceml_shop import QUIET, ids


@pytest.fixture
def shop(local_shop):
    return local_shop


def portion(number, full=None, hour=10):
    full = number == 1 if full is None else full
    return {f"import0_{number}.xml": catalog_file(products([number]), full=full, hour=hour)}


def waits_for(export):
    return completeness.awaited(export, 0).title()


def left_in_folder(shop):
    return {path.name for path in shop.drop_folder.rglob("*") if path.is_file()}


def test_an_export_waits_until_its_sender_has_been_quiet(shop):
    shop.drop({"import.xml": catalog_file(products([1]), full=True)})
    shop.clock.advance(QUIET - 5)
    shop.drop({"offers.xml": offers_file([offer("p1", 5)], full=True, hour=9)})
    shop.clock.advance(QUIET - 5)
    shop.work()
    assert (shop.states(), shop.products()) == (["waiting"], {})
    shop.clock.advance(5)
    shop.work()
    assert (shop.states(), set(shop.offers())) == (["done"], {"p1"})


@pytest.mark.parametrize("jump", [-86400, 86400])
def test_a_jump_of_the_clock_neither_ends_nor_prolongs_a_quiet_period(shop, jump):
    shop.drop(portion(1))
    shop.work()
    shop.clock.wall += jump
    shop.work()
    assert shop.states() == ["waiting"]
    shop.wait_quietly()
    assert shop.states() == ["done"]


def test_only_the_files_of_an_export_leave_the_folder(shop):
    goods = [product("p1", extra=tag("Картинка", "import_files/a/1.png"))]
    others = {
        "notes.txt": b"mine",
        "photo.jpg": b"mine",
        ".import.xml": b"<",
        "import.xml.tmp": b"<",
    }
    ours = {"webdata/import.xml": catalog_file(goods), "webdata/import_files/a/1.png": b"picture"}
    shop.drop({**ours, **others})
    shop.wait_quietly()
    assert (shop.states(), left_in_folder(shop)) == (["done"], set(others))
    assert shop.products()["p1"].pictures[0].file


@pytest.mark.parametrize("name", ["offers.xml", "offers.zip"])
def test_a_file_that_is_still_being_written_is_not_taken_and_keeps_its_run_open(shop, name):
    content = offers_file([offer("p1", 5)])
    content = zipped({"offers.xml": content}) if name.endswith("zip") else content
    shop.drop({"import.xml": catalog_file(products([1])), name: content[: len(content) // 2]})
    for _ in range(4):
        shop.clock.advance(QUIET / 2)
        shop.watched.look()
        shop.work()
    assert (shop.states(), left_in_folder(shop)) == (["waiting"], {name})
    shop.drop({name: content})
    shop.wait_quietly()
    assert (shop.states(), set(shop.offers())) == (["done"], {"p1"})


def test_a_picture_that_still_grows_is_not_taken(shop):
    for size in (1, 2, 3):
        shop.write({"import_files/1.jpg": b"x" * size}, shop.drop_folder)
        shop.clock.advance(folder.SETTLING)
        shop.watched.look()
    assert (shop.states(), left_in_folder(shop)) == ([], {"1.jpg"})


def test_a_file_that_its_writer_has_locked_is_taken_as_soon_as_it_is_free(shop, monkeypatch):
    opened = os.open

    def open_unless_locked(path, *arguments, **options):
        if Path(path).name == "offers.xml":
            raise PermissionError(13, "Used by another process")
        return opened(path, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(os, "open", open_unless_locked)
        shop.drop({"import.xml": catalog_file([]), "offers.xml": offers_file([])})
    assert left_in_folder(shop) == {"offers.xml"}
    shop.watched.look()
    assert [export.file_names for export in shop.exports()] == ["import.xml, offers.xml"]


def test_a_file_that_stays_cut_short_fails_in_the_end(shop):
    shop.drop({"import.xml": catalog_file(products([1]))[:-30]})
    shop.clock.advance(folder.GROWTH_TIMEOUT)
    shop.watched.look()
    shop.wait_quietly()
    assert [(e.state, e.problem.code) for e in shop.exports()] == [("failed", "broken_xml")]


@pytest.mark.parametrize(
    ("present", "missing"),
    [
        (["import0_1.xml", "import0_2.xml", "import0_10.xml"], "import0_3.xml, import0_4.xml"),
        (["import0_2.xml"], "import0_1.xml"),
        (["import.xml", "import2.xml"], "import1.xml"),
        (["import1.xml"], "import.xml"),
    ],
)
def test_an_export_with_a_gap_waits_and_says_for_what(shop, present, missing):
    shop.drop(dict.fromkeys(present, catalog_file(products([1]))))
    shop.wait_quietly()
    (export,) = shop.exports()
    assert waits_for(export).startswith(f"Waits for {missing}")
    assert shop.products() == {}


def test_a_late_portion_fills_its_gap_after_later_exports_went_ahead(shop):
    shop.drop(portion(1) | portion(3))
    shop.wait_quietly()
    shop.drop({"import0_1.xml": catalog_file(products([7]), hour=11)})
    shop.wait_quietly()
    assert (shop.states(), shop.active()) == (["waiting", "done"], {"p7"})
    shop.drop(portion(2))
    shop.wait_quietly()
    assert (shop.states(), shop.active()) == (["done", "done"], ids([1, 2, 3, 7]))


def test_a_portion_that_comes_while_its_export_is_applied_is_not_lost(shop):
    shop.drop(portion(1))
    shop.clock.advance(QUIET)
    arrivals = [portion(2)]

    def let_a_portion_come():
        while arrivals:
            shop.drop(arrivals.pop())

    shop.new_processor(is_interrupted=let_a_portion_come).work()
    assert shop.states() == ["waiting"]
    shop.wait_quietly()
    assert (shop.states(), shop.active()) == (["done"], ids([1, 2]))


def test_a_portion_of_another_run_fills_no_gap(shop):
    shop.drop(portion(1) | portion(3))
    shop.drop(portion(2, hour=11))
    shop.wait_quietly()
    assert shop.states() == ["waiting", "waiting"]


def test_two_updates_of_one_name_and_date_are_both_applied_but_a_repeat_is_one(shop):
    for number in (1, 2, 2):
        shop.drop({"import.xml": catalog_file(products([number]), date="2024-03-01")})
    shop.wait_quietly()
    assert ([len(e.parts) for e in shop.exports()], shop.active()) == ([1, 1], ids([1, 2]))


def test_snapshots_under_any_names_stay_apart(shop):
    shop.drop({f"at-{h}.xml": catalog_file(products([h]), full=True, hour=h) for h in (10, 11)})
    shop.wait_quietly()
    assert (shop.states(), shop.active()) == (["superseded", "done"], {"p11"})


def test_the_operator_may_take_an_incomplete_export_which_deactivates_nothing(shop):
    shop.apply(catalog=catalog_file(products(range(10)), full=True, hour=8))
    shop.drop({"import0_1.xml": catalog_file(products(range(1, 11)), full=True)} | portion(3))
    taken = shop.act(shop.exports()[-1].id, Action.TAKE)
    assert (taken.state, shop.active()) == ("done", ids(range(11)))
    assert shop.remarks(taken) == [("", None, "", "parts_missing")]


def test_a_dropped_export_is_not_applied_and_waits_again_if_it_is_brought_back(shop):
    shop.drop(portion(1) | portion(3))
    id = shop.exports()[0].id
    assert shop.act(id, Action.DROP).state == "discarded"
    assert shop.act(id, Action.RETRY).state == "waiting"
    assert shop.products() == {}
    with pytest.raises(Trouble, match="present state"):
        shop.act(id, Action.DEACTIVATE)


@pytest.mark.parametrize("order", [(0, 1, 2), (1, 0, 2), (1, 2, 0)])
def test_a_manifest_says_when_an_export_is_whole(shop, order):
    shop.apply(catalog=catalog_file(products(range(10)), full=True, hour=8))
    files = [
        {"manifest.json": json.dumps({"files": ["import.xml", "offers.xml"]}).encode()},
        {"import.xml": catalog_file(products(range(9)), full=True)},
        {"offers.xml": offers_file([offer("p1", 5)])},
    ]
    for index in order:
        assert shop.offers() == {}
        shop.drop(files[index])
        shop.work()
    assert (shop.states(), shop.active()) == (["done", "done"], ids(range(9)))


def test_an_export_waits_for_what_its_manifest_lists_however_it_came(shop):
    export = shop.apply({"manifest.json": b'{"files": ["offers.xml"]}'}, catalog=catalog_file([]))
    shop.wait_quietly()
    assert (shop.states(), waits_for(export)) == (["waiting"], "Waits for offers.xml")


def test_orders_are_kept_and_not_applied(shop):
    shop.drop({"orders.xml": orders_file(), "import.xml": catalog_file(products([1]))})
    shop.wait_quietly()
    assert shop.states() == ["done", "not_applied"]


def test_a_zip_past_the_limit_is_shown_as_failed(shop):
    shop.configure(exports={"size_limit": 1})
    shop.drop({"bomb.zip": zipped({"import.xml": bytes(2**21)})})
    shop.wait_quietly()
    assert [(e.state, e.problem.code) for e in shop.exports()] == [("failed", "export_too_large")]
    assert left_in_folder(shop) == set()


@pytest.mark.parametrize(
    ("name", "code"), [("gone", "away"), ("a\0b", "away"), (".", "holds_home")]
)
def test_a_folder_that_cannot_be_watched_is_an_outage(shop, tmp_path, name, code):
    shop.configure(exports={"folder": str(tmp_path / name)})
    with pytest.raises(Trouble) as raised:
        shop.watched.look()
    assert (raised.value.problem.kind, raised.value.problem.code) == (
        "outage",
        f"export_folder_{code}",
    )


def test_a_later_update_is_not_caught_in_an_export_with_a_gap(shop):
    shop.apply(catalog=catalog_file(products([7]), hour=9))
    shop.drop(portion(1) | portion(3))
    shop.drop({"offers0_1.xml": offers_file([offer("p7", 5)], hour=11)})
    shop.wait_quietly()
    assert (shop.states(), set(shop.offers())) == (["done", "waiting", "done"], {"p7"})


def test_a_late_file_joins_the_manifest_that_lists_it_after_later_exports_went_ahead(shop):
    manifest = json.dumps({"files": ["import.xml", "offers.xml"]}).encode()
    shop.drop({"manifest.json": manifest, "import.xml": catalog_file(products([1]))})
    shop.drop({"import.xml": catalog_file(products([2]), hour=11)})
    shop.wait_quietly()
    shop.drop({"offers.xml": offers_file([offer("p1", 5)])})
    shop.work()
    assert (shop.states(), set(shop.offers())) == (["done", "done"], {"p1"})


def test_a_later_runs_file_does_not_complete_an_earlier_manifest(shop):
    manifest = json.dumps({"files": ["import.xml", "offers.xml"]}).encode()
    shop.drop({"manifest.json": manifest, "import.xml": catalog_file(products([1]))})
    shop.drop({"import.xml": catalog_file(products([2]), hour=11)})
    shop.drop({"offers.xml": offers_file([offer("p2", 5)], hour=11)})
    shop.wait_quietly()
    assert (shop.states(), shop.active()) == (["waiting", "done"], {"p2"})


def test_an_export_that_stays_incomplete_calls_for_the_operator(shop):
    def troubles():
        return [concern.problem.code for concern in concerns.find(shop.store, running=True)]

    shop.drop(portion(1) | portion(3))
    shop.wait_quietly()
    assert troubles() == []
    shop.clock.advance(completeness.LONGEST_SILENCE)
    assert troubles() == ["exports_stuck"]
    shop.drop(portion(2))
    assert troubles() == []


def test_a_run_that_grows_for_a_day_and_is_never_whole_is_overdue(shop):
    for number in range(2, 52):
        shop.drop(portion(number))
        shop.clock.advance(completeness.LONGEST_SILENCE / 2)
    (export,) = shop.exports()
    assert completeness.is_overdue(export, shop.clock.now())


def test_a_file_that_cannot_be_removed_is_queued_once_and_stops_no_other(shop, monkeypatch):
    unlink = Path.unlink

    def unlink_unless_open(path, **options):
        if path.name == "import.xml":
            raise PermissionError(13, "Used by another process")
        unlink(path, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "unlink", unlink_unless_open)
        shop.drop({"import.xml": catalog_file(products([1])), "offers.xml": offers_file([])})
        shop.wait_quietly()
        shop.configure()  # as after a restart
        shop.drop({"prices.xml": offers_file([offer("p1", 5)])})
        shop.wait_quietly()
        assert left_in_folder(shop) == {"import.xml"}
    shop.watched.look()
    assert [each.file_names for each in shop.exports()] == ["import.xml, offers.xml", "prices.xml"]
    assert left_in_folder(shop) == set()


def test_a_read_only_file_is_removed_as_windows_allows(shop, monkeypatch):
    unlink = Path.unlink

    def unlink_unless_read_only(path, **options):
        if not path.stat().st_mode & stat.S_IWRITE:
            raise PermissionError(13, "Access is denied")
        unlink(path, **options)

    monkeypatch.setattr(Path, "unlink", unlink_unless_read_only)
    shop.write({"import.xml": catalog_file([])}, shop.drop_folder)
    (shop.drop_folder / "import.xml").chmod(0o444)
    shop.drop({})
    assert (shop.states(), left_in_folder(shop)) == (["waiting"], set())


def test_a_file_that_never_stops_changing_holds_up_the_others_for_a_while_only(shop):
    shop.drop({"import.xml": catalog_file(products([1]))})
    for minute in range(int(folder.LONGEST_WRITING + 2 * QUIET) // 60):
        shop.write({"log.xml": b"<log>" * minute}, shop.drop_folder)
        shop.watched.look()
        shop.clock.advance(60)
    shop.work()
    assert shop.active() == {"p1"}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_names_in_another_encoding_stop_nothing(shop):
    odd = os.fsdecode("ёж".encode("cp1251"))
    shop.drop({f"{odd}.xml": catalog_file(products([1])), f"import_files/{odd}.jpg": b"picture"})
    shop.wait_quietly()
    assert (shop.active(), left_in_folder(shop)) == ({"p1"}, set())
