"""The window shows what became of sent messages, and what was passed over here."""

import openpyxl
import pytest

from operator_app.core.filters import Filter
from tests.support.peers import at_hub, hub_url, troubled_shop
from tests.support.windows import cells

__all__ = ["at_hub", "hub_url"]


@pytest.fixture
def nodes(at_hub):
    office, shop = at_hub("office"), at_hub("shop")
    troubled_shop(office, shop)
    return office, shop


def test_a_receivers_failures_lead_to_the_messages_and_their_cause(nodes, window):
    user = window(nodes[0].node)
    user.sees("Our messages that failed at “shop”: 2")
    user.sees("Has errors")
    user.screenshot("other-nodes")
    user.click("Details")
    user.sees("Our messages at “shop”")
    user.screenshot("other-node-details")
    user.click("Show the messages")

    user.until(lambda: user.shell.place == "messages")
    rows = user.until(lambda: cells(user.page.table))
    assert sorted(row[0] for row in rows) == ["Failed there", "Failed there", "Waits there"]
    user.go("messages", Filter(ids=(nodes[0].messages("outbox")[1].id,)))
    user.sees("shop  ·  Failed there")
    user.screenshot("failed-there")


def test_what_was_passed_over_is_applied_once_the_settings_take_it(nodes, window):
    shop = nodes[1]
    user = window(shop.node)
    user.sees("Partner  ·  1 message")
    user.screenshot("passed-over")
    shop.configure(types={"Partner": {"direction": "receive"}})

    user.click("Apply them")
    user.until(lambda: shop.work() or len(shop.records()) == 2)

    assert {"name": "Альфа"} in shop.records().values()


def test_the_report_is_saved_from_the_overview(nodes, window, tmp_path):
    user = window(nodes[0].node)
    user.click("Report for a period…")
    user.sees("An Excel file")
    user.screenshot("report")
    user.click("Save…")
    user.choose_file(tmp_path / "report")
    user.sees("The report was saved")

    assert ("Sent", 5) in openpyxl.load_workbook(tmp_path / "report.xlsx")["Summary"].values
