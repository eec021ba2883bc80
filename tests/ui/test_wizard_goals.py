"""The wizard's other goals, played on the real window with a real engine."""

from tests.support.web_service import TOKEN, WebService
from tests.ui.test_wizard import MOST_CLICKS, SQL, file, home, user  # noqa: F401


def test_a_web_service_is_collected_into_a_database(user, file, tmp_path):  # noqa: F811
    def page(call):
        if call.headers["Authorization"] != f"Bearer {TOKEN}":
            return 401, {}
        start = int(call.query.get("from", 0))
        following = f"{service.url}receipts?from={start + 2}" if start < 4 else None
        return {"paging": {"next": following}, "result": {"data": receipts[start : start + 2]}}

    receipts = [
        {"till": 1, "receipt_id": f"R-{n}", "total": n, "items": [{"sku": "K-1", "qty": n}]}
        for n in range(1, 6)
    ]
    with WebService() as service:
        service.route("GET /v1/receipts", page)
        user.click("A web service")
        user.type("Web service: Address", f"{service.url}receipts")
        user.type("Web service: Token or password", TOKEN)
        user.type(f"{SQL}: Address", str(tmp_path / "shop.db"))
        user.click("Next")
        user.keep_in_memory()
        assert user.field("Field of the id").currentText() == "receipt_id"
        user.click("Next")
        user.sees("Sample 1 of 5")
        user.click("Next")
        user.sees(f"Create in “{SQL}”: 5")
        user.click("Start the exchange")
        user.click("Finish")
    assert (user.clicks <= MOST_CLICKS, len(user.typed)) == (True, 3)
    query = "SELECT receipt_id, quantity FROM receipts JOIN receipts_lines ON parent_id = id"
    assert sorted(file.execute(query)) == [(f"R-{n}", str(n)) for n in range(1, 6)]
