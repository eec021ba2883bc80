import csv
import io
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from operator_app.core.listed import Link
from operator_app.core.problems import Trouble
from operator_app.operations import id_files, ids, messages
from tests.support.stepped import envelope, reference

GUID = "c04853c5-3689-11f1-926c-0800270bc6cb"
LOCAL = "422eabfa-3689-11f1-926c-0800270bc6cb"
HEADER = "node,remote_type,remote_id,local_type,local_id\n"

reusing_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def imported(shop, tmp_path):
    def import_text(text, encoding="utf-8", **options):
        (tmp_path / "ids.csv").write_bytes(text.encode(encoding))
        return ids.import_file(shop.node, tmp_path / "ids.csv", **options)

    return import_text


def links_of(shop, words=""):
    return [link for link, *_ in ids.listing(shop.node, 100, words)]


def test_a_file_from_russian_excel_links_and_wakes_what_waited(shop, imported):
    shop.save("Склады", LOCAL, {})
    shop.apply(envelope("a", {"where": reference("Склады", GUID)}))
    text = (
        "Соответствие складов;;;;;\r\n;;;;;\r\n"
        "Node;Remote type;Remote ID;Local type;Local ID;Примечание\r\n"
        f'erp;Склады;{GUID.upper()};Склады;{LOCAL.upper()};"Основной; в Москве"\r\n;;;;;\r\n\r\n'
    )
    result = imported(text, "cp1251")
    assert (result.added, result.woken) == (1, 1)
    shop.work()
    assert shop.records()["Item", "a"] == {"where": reference("Склады", LOCAL)}


def test_conflicts_are_listed_by_line_and_nothing_is_imported(shop, imported):
    imported(f"{HEADER}erp,Item,old,Item,1\n")
    result = imported(
        f"Title\n{HEADER}"
        "erp,Item,fine,Item,2\n"
        "erp,Item,old,Item,3\n"
        "\n"
        "erp,Item,fine,Item,4\n"
        "erp,Item,,Item,5\n"
        'erp,Item,"4,6E+12",Item,6\n'
        "shop,Item,x,Item,7\n"
        "erp,Item,y,Item,8,5\n"
    )
    assert [(line, problem.code) for line, problem in result.conflicts] == [
        (4, "link_exists"),
        (6, "link_twice"),
        (7, "cell_empty"),
        (8, "cell_rounded"),
        (9, "link_to_self"),
        (10, "cells_left_over"),
    ]
    assert links_of(shop) == [Link("erp", "Item", "old", "Item", "1")]


def test_with_replace_the_file_corrects_the_map(shop, imported):
    imported(f"{HEADER}erp,Item,a,Item,1\nerp,Item,b,Item,2\n")
    result = imported(f"{HEADER}erp,Item,a,Item,9\n" + "erp,Item,b,Item,2\n" * 2, replace=True)
    assert (result.added, result.corrected, result.unchanged) == (0, 1, 1)
    assert [link.local_id for link in links_of(shop)] == ["9", "2"]


def test_a_guid_that_its_sender_spells_in_upper_case_stays_one_link(shop, imported):
    shop.apply(envelope(GUID.upper(), {}))
    assert imported(f"{HEADER}erp,Item,{GUID},Item,{{{GUID}}}\n").unchanged == 1
    ids.unlink(shop.node, ("erp", "Item", GUID))
    assert links_of(shop) == []


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("erp,Item,a,Item,1\n", "has no header row"),
        ("", "has no header row"),
        (f'{HEADER}erp,Item,a,Item,1\nerp,Item,"b,Item,2\nerp,Item,c,Item,3\n', "line 3"),
    ],
)
def test_a_file_that_is_no_such_table_is_refused(shop, imported, text, error):
    with pytest.raises(Trouble, match=error):
        imported(text)
    assert links_of(shop) == []


def test_a_waiting_message_goes_on_once_its_object_is_linked_by_hand(shop):
    shop.configure(types={"Склады": {"remote_name": "Stores"}})
    shop.save("Склады", "main", {})
    shop.apply(envelope("a", {"where": reference("Stores", "17")}))
    awaited = messages.detail(shop.node, shop.messages()[0].id).awaited
    with pytest.raises(Trouble, match="no Склады with the id mian"):
        ids.link(shop.node, awaited._replace(local_id="mian"))
    assert ids.link(shop.node, awaited._replace(local_id="main")) == 1
    shop.work()
    assert shop.records()["Item", "a"] == {"where": reference("Склады", "main")}


def test_a_link_is_corrected_only_on_purpose_and_can_be_searched(shop):
    shop.save("Товар", "1", {})
    shop.save("Товар", "2", {"name": "Кофе"})
    ids.link(shop.node, first := Link("erp", "Товар", GUID, "Товар", "1"))
    with pytest.raises(Trouble, match="already linked to Товар 1"):
        ids.link(shop.node, second := first._replace(local_id="2"))
    ids.link(shop.node, second, replace=True)
    for words in (GUID.upper(), "2", "тОВАР", "11F1", "кофе"):
        assert links_of(shop, words) == [second]
    assert links_of(shop, "nothing") == []


nasty = st.text("=+-@'\" \t\n,;a1Я", min_size=1, max_size=6)


@reusing_files
@given(st.lists(st.builds(Link, *[nasty] * 5), max_size=4), st.sampled_from(",;"))
def test_exported_cells_come_back_the_same_and_are_never_formulas(tmp_path, links, separator):
    text = io.StringIO(newline="")
    id_files.write(links, text, separator)
    (tmp_path / "ids.csv").write_bytes(text.getvalue().encode("utf-8-sig"))
    assert [link for _, link in id_files.read(tmp_path / "ids.csv")] == links
    for opened_with in ",;\t":
        rows = csv.reader(io.StringIO(text.getvalue(), newline=""), delimiter=opened_with)
        assert not any(re.match(r"\s*[=+\-@]", cell) for row in rows for cell in row)


ordinary = st.from_regex(r"(Справочник\.)?[a-f0-9]{1,8}([;, ][a-z]{2})?", fullmatch=True)


@reusing_files
@given(
    links=st.lists(st.builds(Link, *[ordinary] * 5), min_size=1, max_size=4),
    order=st.permutations(range(5)),
    separator=st.sampled_from(id_files.SEPARATORS),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1251"]),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    above=st.lists(st.sampled_from([[], [""] * 5, ["Таблица, 2027"], ["sep=;"]]), max_size=3),
)
def test_however_a_table_is_saved_it_gives_the_same_links(
    tmp_path, links, order, separator, encoding, end, quoting, above
):
    text = io.StringIO(newline="")
    writer = csv.writer(text, delimiter=separator, lineterminator=end, quoting=quoting)
    writer.writerows(above)
    for row in (id_files.COLUMNS, *links):
        writer.writerows([[row[place] for place in order], [""] * 5])
    (tmp_path / "ids.csv").write_bytes(text.getvalue().encode(encoding))
    lines = range(len(above) + 3, 100, 2)
    assert [*id_files.read(tmp_path / "ids.csv")] == [*zip(lines, links, strict=False)]
