import pytest

from tests.compare.firm import Firm
from tests.support.windows import cells

PRODUCT = "Catalog.Номенклатура"


@pytest.fixture
def home(tmp_path):
    with Firm(tmp_path / "home", erp={}, shop={}) as home:
        yield home


def test_the_operator_compares_sees_what_differs_and_repairs_it(home, window):
    for id, name in enumerate(("Чай", "<b>Кофе</b>", "Какао")):
        home.save("erp", PRODUCT, str(id), {"Description": name, "Цена": 100})
    home.save("shop", "Document.Заказ", "1", {"Number": "1"})
    home.work()
    right = home.records("erp")
    home.damage("shop", PRODUCT, "0", None)
    home.damage("shop", PRODUCT, "1", {"Description": "<b>Кофе</b>", "Цена": 90})

    user = window(home.home)
    user.sees("have not been found equal yet")
    user.go("compare")
    user.click("Compare now")
    user.sees("Decide which side is right")
    page = user.page
    assert cells(page.types)[0][:4] == [PRODUCT, "erp: 3", "shop: 2", "2 differences"]
    assert [row[1:] for row in cells(page.table)] == [
        ["Чай", "Gone at “shop”"],
        ["<b>Кофе</b>", "Цена: 100 (erp) ≠ 90 (shop)"],
    ]
    user.screenshot("compare")

    page.table.selectRow(1)
    user.click("Repair the chosen…")
    assert not user.dialog.go.isEnabled()
    user.click("erp")
    user.sees("To create: 0\nTo change: 1\nTo delete: 0")
    user.screenshot("compare-repair")
    user.click("Repair")
    user.sees("1 difference")
    user.click("Repair all…")
    user.click("erp")
    user.click("Repair")
    user.sees("The repair is queued")

    home.work()
    assert home.records("shop") == right
    user.click("Compare now")
    user.sees("The systems agree")
    user.go("overview")
    user.sees("Last found equal")
    user.screenshot("compare-overview")
