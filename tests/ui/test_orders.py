"""Orders over CommerceML in the window."""

from tests.support.commerceml_orders import Trade
from tests.support.commerceml_site import Site, order
from tests.support.windows import cells


def test_the_operator_tells_waiting_handed_and_seen_orders_apart(window, tmp_path):
    with Site(tmp_path / "shop") as site:
        site.place(order("1"), order("2"))
        (onec := Trade(site.url)).run()
        onec.edit("1", posted=True)
        onec.run()
        site.place(order("3"), order("2026-0000004"))
        user = window(site.node)
        user.screenshot("orders-overview")
        page = user.go("messages")
        remarks = {"Waits for 1C to ask for orders", "Handed to 1C", "Seen in 1C"}
        user.until(lambda: remarks <= {text for row in cells(page.table) for text in row})
        user.screenshot("orders-messages")
        user.go("errors")
        user.sees("has more than 11 characters")
        user.screenshot("orders-errors")
        user.go("settings", ("channels", "main"))
        user.screenshot("orders-settings")
