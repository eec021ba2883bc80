"""The report for a period, read back by another library."""

import time

import openpyxl
import pytest

from operator_app.core.comparing import Difference, Result
from operator_app.core.filters import Filter
from operator_app.operations import bulk, report
from operator_app.store.comparisons import Comparisons
from tests.support.nodes import RealNode
from tests.support.peers import deliver, troubled_shop

NOT_FORMULAS = [
    "=1+1",
    "+7 900 000-00-00",
    "007",
    "1E5",
    "https://example.com",
    "{=A1}",
    "<r>&</r>",
]


@pytest.fixture
def nodes(at_hub):
    office, shop = at_hub("office"), at_hub("shop")
    troubled_shop(office, shop)
    return office, shop


def read(path):
    return {it.title: [*it.iter_rows(values_only=True)] for it in openpyxl.load_workbook(path)}


def saved(node, path, since=0, until=None):
    assert report.save(node.node, path, since or time.time() - 3600, until or time.time() + 1)
    return read(path)


def note_differences(node, differences):
    stored = Comparisons(node.store)
    result = Result(id=stored.begin(), nodes=("office", "shop"), type="Item", at=time.time())
    result.counts = (3, 1)
    stored.add(result, differences)
    stored.save(result)


def test_sender_and_receiver_report_the_same_fates(nodes, tmp_path):
    at_office, at_shop = (saved(node, tmp_path / f"{node.name}.xlsx") for node in nodes)

    assert at_office["Sent"][1] == ("office", "main", "Item", 3, 0, 0, 0)
    for sheets in (at_office, at_shop):
        assert sheets["Applied"][1:] == [
            ("office", "shop", "Item", 1, 0, 2, 0, 0),
            ("office", "shop", "Order", 0, 1, 0, 0, 0),
            ("office", "shop", "Partner", 0, 0, 0, 0, 1),
        ]
        assert [row[:4] for row in sheets["Errors"][1:]] == [
            ("shop", "Item was refused: Нет цены", 2, 2)
        ]
        assert ("The sides have not been compared", None) in sheets["Summary"]


def test_a_failure_that_was_mended_is_still_told(nodes, tmp_path):
    office, shop = nodes
    shop.configure(handlers={"files": []})
    bulk.retry(shop.node, Filter(type="Item"))
    deliver(office, shop)

    for node in nodes:
        sheets = saved(node, tmp_path / "report.xlsx")
        assert sheets["Errors"][1][2:4] == (2, 0)
        assert sheets["Applied"][1][3:6] == (3, 0, 0)


def test_another_period_counts_none_of_it(nodes, tmp_path):
    sheets = saved(nodes[0], tmp_path / "report.xlsx", time.time() - 7200, time.time() - 3600)

    assert [len(sheets[name]) for name in ("Sent", "Applied", "Errors")] == [1, 1, 1]


def test_differences_are_listed_and_text_stays_text(nodes, tmp_path):
    differences = [Difference(it, ("1", "2"), {"code": (it, "x")}) for it in NOT_FORMULAS]
    note_differences(nodes[0], [Difference("Кофе", ("1", None)), *differences])

    sheets = saved(nodes[0], tmp_path / "report.xlsx")

    missing, *rows = sheets["Differences"][1:]
    assert missing == ("Item", "Кофе", None, "office", "It is there", "shop", "No such object")
    assert [row[4].strip() for row in rows] == NOT_FORMULAS
    cells = openpyxl.load_workbook(tmp_path / "report.xlsx")["Differences"]["E"]
    assert {cell.data_type for cell in cells} == {"s"}
    assert ("Objects that differ or are missing", 8) in sheets["Summary"]


def test_the_command_writes_russian_and_refuses_a_period_that_runs_backwards(nodes, tmp_path):
    file = tmp_path / "отчёт.xlsx"
    with RealNode(nodes[0].store.home.path) as commands:
        commands.call("report", file, "--since", "2026-02-01", "--until", "2026-01-01", status=2)
        assert not file.exists()
        commands.call("report", file, "--language", "ru")

    assert ("Отправлено", 5) in read(file)["Итоги"]
