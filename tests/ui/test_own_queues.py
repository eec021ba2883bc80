"""What the window shows of a connector's own queue, outside that connector's pages."""

from contextlib import closing

import pytest

from operator_app.connectors.commerceml import queue
from operator_app.operations.node import Node
from tests.support.commerceml_shop import Shop


@pytest.fixture
def shop(tmp_path):
    with closing(Shop(tmp_path)) as shop:
        yield shop


def test_the_errors_page_leads_to_an_export_that_failed(tmp_path, shop, window):
    (broken := tmp_path / "import.xml").write_text("<КоммерческаяИнформация><a></b>", "utf-8")
    queue.add(shop.store, [broken])
    shop.work()
    user = window(Node(shop.store))
    user.go("errors")

    user.sees("1 catalogue export failed")
    user.screenshot("errors-exports")
    user.click("Show exports")

    assert user.shell.place == "exports"
