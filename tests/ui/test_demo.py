from itertools import count

import pytest
from PySide6.QtWidgets import QPushButton, QScrollArea

from operator_app.operations import demo
from operator_app.operations.demo.trade import ORDERS
from operator_app.operations.objects import EditFate
from operator_app.ui.pages import PLACES
from operator_app.ui.settings.sections import SECTIONS
from operator_app.ui.tables import TableView
from tests.support.windows import cells


@pytest.fixture
def shop():
    with demo.opened() as running, running.trading():
        yield running.shop


def test_the_shops_orders_reach_the_warehouse():
    with demo.opened() as running:
        orders = {record[:2] for record in running.warehouse.store.records.all()}
        assert [type for type, _ in orders] == [ORDERS] * 25


def test_the_demo_shows_a_worker_and_a_conflict_that_can_be_undone(shop, window):
    user = window(shop)
    workers = user.go("workers").table
    user.until(lambda: "InformationRegister.Остатки" in str(cells(workers)))
    found = user.go("objects").table
    user.fill("Find by name, number or id", "Самовывоз")
    user.until(lambda: {row[1] for row in cells(found)} == {"ЗаказКлиента"})
    turns = count()

    def lost_edits():
        """Tries the orders in turn: an edit that lost before it was sent is in no message."""
        if not user.shell.tasks.idle:
            return []
        lost = [each for each in user.page.story.table.rows if each.fate is EditFate.LOST]
        if not lost and (place := next(turns) % (len(found.rows) + 1)) < len(found.rows):
            found.selectRow(place)
        elif not lost:  # the demo has gone on trading
            user.fill("Find by name, number or id", "Самовыво")
            user.fill("Find by name, number or id", "Самовывоз")
        return lost

    [loser] = user.until(lost_edits)
    user.page.story.table.choose(loser.row.id)
    user.click("Take this one")
    user.click("Take this one")
    user.sees("The version was taken")


def cut_off(user):
    """What the page in hand squeezes, or pushes out of sight."""
    for each in (user.page.title, *user.page.findChildren(QPushButton)):
        if (
            each.text()
            and 0 < each.visibleRegion().boundingRect().width() < each.sizeHint().width()
        ):
            yield each.text()
    for area in user.visible(QScrollArea):
        if area.horizontalScrollBar().isVisible():
            yield "a sheet is wider than the window"
    for table in user.visible(TableView):
        header = table.horizontalHeader()
        for place in range(header.count()):
            if 0 < header.sectionSize(place) < header.sectionSizeHint(place):
                yield f"column {place}"


def test_every_page_fits_the_smallest_window_in_russian(shop, window):
    user = window(shop, language="ru")
    user.shell.resize(user.shell.minimumSize())
    pages = [(place.key, None) for place in PLACES if place.key != "mapping"]
    pages += [("settings", (section,)) for section in filter(None, SECTIONS)]
    pages += [("settings", (section, "")) for section in ("channels", "types", "nodes")]
    found = []
    for key, argument in [*pages, ("errors", "conflicts")]:
        user.go(key, argument)
        for stage in ("opened", "chosen"):
            user.qtbot.wait(1)
            user.settle()
            user.screenshot(f"smallest-{key}-{''.join(argument or ())}-{stage}")
            found += [(argument or key, stage, what) for what in cut_off(user)]
            for table in user.visible(TableView)[:1]:
                table.selectRow(0)
    assert not found, "\n".join(map(str, found))
