"""What spares the operator JSON, English names, URLs and pages that are of no use."""

from contextlib import closing
from decimal import Decimal

import apprise
import apsw
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QPushButton, QScrollArea, QTabBar, QTableView

from operator_app.core import codec
from operator_app.core.causes.upkeep import HOME_RESTORED
from operator_app.core.filters import Filter
from operator_app.operations import alerts, ids, messages, objects, settings
from operator_app.operations.node import Node
from operator_app.ui.help import Guide, topics
from operator_app.ui.pages import PLACES
from operator_app.ui.text import title_of
from tests.support.console import PICKY, order
from tests.support.stepped import envelope, reference
from tests.support.windows import cells

GOODS = "Catalog.Номенклатура"


def sidebar(user):
    buttons = user.shell.sidebar.findChildren(QPushButton)
    return [each.text() for each in buttons if each.isCheckable() and each.isVisible()]


def test_a_russian_window_shows_and_finds_1cs_words_and_names(stepped, window):
    lines = [{"LineNumber": 1, "Товар": reference(GOODS, "g"), "Цена": Decimal("1.50")}]
    data = {"Number": "ТД-7", "Date": "2026-03-01T10:00:00", "Posted": True, "Товары": lines}
    stepped.apply(
        envelope("g", {"Description": "Чай"}, type=GOODS),
        envelope("o", data, type="Document.Заказ"),
    )
    user = window(stepped.node, language="ru")
    page = user.go("messages", Filter(search="справочник"))
    user.until(
        lambda: [row[1:3] for row in cells(page.table)] == [["Чай", "Справочник.Номенклатура"]]
    )
    assert [each.name for each in objects.listing(stepped.node, 9, words="Документ.зак")] == [
        "ТД-7"
    ]

    user.go("messages", Filter(ids=(2,)))
    fields = user.field("Поля")
    assert cells(fields) == [["Номер", "ТД-7"], ["Дата", "01.03.2026 10:00:00"], ["Проведен", "Да"]]
    user.screenshot("fields")
    fields.parent().findChild(QTabBar).setCurrentIndex(1)
    assert cells(fields) == [["1", "Чай", "1,50"]]
    span = HOME_RESTORED.problem(since="2026-03-01 10:00+03:00", until="2026-03-02 10:00+03:00")
    assert "с 01.03.2026 10:00" in title_of(span)


def test_a_failed_message_is_corrected_in_its_fields(stepped, user):
    stepped.use_handlers(PICKY)
    lines = [{"qty": 1, "price": Decimal("0.10")}, {"qty": 2, "price": 5}]
    stepped.apply(order("a", 1, "Нет склада", lines=lines))
    user.go("messages", Filter(ids=(1,)))
    user.click("Edit and retry…")
    user.sees("The original is kept")
    table = user.field("Fields")

    def type_in(row, column, text):
        table.setCurrentIndex(index := table.model().index(row, column))
        table.edit(index)
        table.indexWidget(index).setText(text)

    type_in([row[0] for row in cells(table)].index("refused"), 1, "")
    table.setCurrentIndex(table.model().index(0, 0))
    table.parent().findChild(QTabBar).setCurrentIndex(1)
    table.setCurrentIndex(table.model().index(1, 0))
    user.click("Remove the line")
    type_in(0, 0, "много")
    user.click("Retry the copy")
    user.sees("“много” is not a number")
    user.screenshot("edit-fields")
    type_in(0, 0, "1 200,5")
    user.click("Retry the copy")
    user.sees("An edited copy of #1")
    data = codec.decode(messages.body(stepped.node, 2))["data"]
    assert data["refused"] == ""
    assert codec.encode(data["lines"]) == b'[{"qty":1200.5,"price":0.10}]'


def test_many_links_are_removed_at_once(stepped, user):
    stepped.apply(*(envelope(id, {"name": id}) for id in "abc"))
    page = user.go("ids")
    user.until(lambda: len(page.table.rows) == 3)
    page.table.selectAll()
    user.click("Unlink…")
    user.sees("Remove 3 links?")
    user.click("Unlink")
    user.until(lambda: ids.count(stepped.node) == 0)
    assert len(stepped.records()) == 3


def test_an_object_that_was_never_exchanged_is_found_by_name(stepped):
    with closing(apsw.Connection(str(stepped.store.home.path / "shop.db"))) as shop:
        shop.execute("CREATE TABLE partners (id text PRIMARY KEY, name text)")
        shop.execute("INSERT INTO partners VALUES ('1', 'ООО Ромашка'), ('2', 'Лютик')")
    tables = {"Partner": {"table": "partners"}}
    stepped.configure(system={"kind": "sql", "url": "sqlite:///shop.db", "tables": tables})
    [found] = objects.search_system(stepped.node, "Partner", "ромаш", 10)
    assert (found.id, found.name) == ("1", "ООО Ромашка")


def test_a_home_with_only_exports_shows_only_their_pages(tmp_path, window):
    with Node.open(tmp_path / "site") as node:
        settings.update(node, {"exports": {"folder": str(tmp_path)}})
        user = window(node)
        user.sees("Exports from 1C")
        user.screenshot("overview-exports")
        own = ["Overview", "Errors", "Exports", "Storefront", "Journal", "Upkeep", "Settings"]
        assert sidebar(user) == own
        user.menu("Messages")
        assert "Messages" in sidebar(user)
        user.go("settings", ("exports",))
        assert user.texts().count("Advanced") == 1
        user.click("Advanced")
        user.field("Size of a chunk, bytes")


def test_leaving_a_form_can_save_it_and_the_journal_says_what_changed(stepped, user):
    user.go("settings", ())
    user.fill("Attempts", 9)
    user.go("journal")
    user.click("Save")
    user.until(lambda: user.shell.place == "journal" and user.page.table.rows)
    assert cells(user.page.table)[0][1] == "Retries › Attempts: “5” → “9”"


def test_the_forms_of_notices_add_to_the_saved_addresses(stepped, user):
    settings.set_secret(stepped.node, "alerts", "json://localhost/old", in_memory=True)
    user.go("settings", ("alerts",))
    user.click("Telegram…")
    user.fill("Bot's token", "123456789:abc-DEF_ghi")
    user.click("Add")
    user.sees("Check “Chat”")
    user.fill("Chat", "-100200")
    user.click("Add")
    line = user.field("Addresses").parent().parent()
    user.until(lambda: line.typed == "json://localhost/old tgram://123456789:abc-DEF_ghi/-100200")
    assert apprise.Apprise.instantiate(line.typed.split()[1])


@pytest.mark.parametrize(("server", "mode"), [("smtp.yandex.ru", "ssl"), ("mx:587", "starttls")])
def test_an_email_address_carries_any_password(server, mode):
    password = "п@ss w/o:rd?&#%41+"
    address = alerts.email_address("a@x.ru; b+1c@y.ru", "1c@yandex.ru", server, password)
    mail = apprise.Apprise.instantiate(address)
    assert (mail.user, mail.password) == ("1c@yandex.ru", password)
    assert (mail.smtp_host, mail.secure_mode) == (server.partition(":")[0], mode)
    assert {to for _, to in mail.targets} == {"a@x.ru", "b+1c@y.ru"}


def test_tab_follows_the_fields_of_a_tables_dialog(stepped, user):
    stepped.configure(system={"kind": "sql", "url": "sqlite:///shop.db"})
    user.go("settings", ("system",))
    user.click("Add to “Tables”")
    user.field("Name in messages").setFocus()
    user.dialog.focusNextPrevChild(True)
    assert user.dialog.focusWidget() is user.visible(QLineEdit)[1] is user.field("Table")


def test_errors_open_with_the_focus_off_retry_all_and_down_leaves_a_search(stepped, user):
    stepped.use_handlers(PICKY)
    stepped.apply(order("a", 1, "Нет склада"))
    user.go("messages")
    user.until(lambda: user.page.table.count)
    user.qtbot.keyClick(user.field("A number, a name, an id, an error"), Qt.Key.Key_Down)
    assert user.page.table.selected_ids() == [1]
    user.go("errors")
    assert isinstance(user.shell.focusWidget(), QTableView)


def test_the_guide_covers_every_page_and_opens_at_the_one_in_hand(stepped, window):
    english, russian = ([topic.places for topic in topics(each)] for each in ("en", "ru"))
    assert english == russian
    assert {place.key for place in PLACES} <= {key for places in english for key in places}
    user = window(stepped.node, language="ru", look="dark")
    user.go("settings", ("system",))
    user.menu("Руководство оператора")
    assert user.shell.findChild(Guide).text.toPlainText().startswith("Подготовка 1С")
    user.screenshot("guide")


def test_the_first_form_fits_a_small_screen_in_russian(tmp_path, window):
    with Node.open(tmp_path / "new") as node:
        user = window(node, language="ru")
        user.shell.resize(1366, 700)  # what 1366×768 leaves between the title and the task bar
        page = user.go("settings", ("channels", ""))
        user.until(lambda: page.findChild(QScrollArea).verticalScrollBar().maximum() == 0)


def test_a_documents_number_is_found_before_the_message_with_that_number(stepped):
    stepped.apply(envelope("a", {"Number": "ТД00-000002"}), envelope("b", {"Number": "x"}))
    found = messages.find(stepped.node, Filter(search="2"))
    assert [id for ids, _ in found for id in ids] == [1, 2]
