"""What the business run has found, each staged step by step on the same firm."""

import os
from contextlib import ExitStack, closing, suppress
from decimal import Decimal

import psycopg
import pytest

from operator_app.connectors.sql.operations import install
from operator_app.connectors.sql.session import SqlSession
from operator_app.core.problems import Trouble
from operator_app.exchange.inbound.worker import InboxWorker
from operator_app.exchange.outbound.pulling import PullWorker
from operator_app.exchange.workers.group import Group
from operator_app.operations import backup, recovery
from operator_app.store.replay import Replay
from tests.business import onec
from tests.business.model import EXISTS, LINES, NOTE, ORDER, PARTNER, SHOP, holders
from tests.business.sql import Postgres, Sqlite
from tests.business.stage import settings_of
from tests.support.onec import PASSWORD
from tests.support.postgres import SERVER_VARIABLE, fresh_database
from tests.support.stepped import HandClock, SteppedNode

TAG = "0000000002"


class Died(BaseException):
    pass


class Firm(ExitStack):
    """Each system has a home of its own, and the test carries the envelopes."""

    def __init__(self, folder, postgres):
        super().__init__()
        self.folder, self.clock = folder, HandClock()
        self.base = self.enter_context(onec.TradeBase())
        if postgres:
            shop = Postgres(SHOP, self.enter_context(fresh_database(postgres)))
        else:
            shop = Sqlite(SHOP, folder / "shop.db")
        databases = [shop, Sqlite("depot", folder / "depot.db")]
        places = [onec.OneC(self.base), *(self.enter_context(closing(it)) for it in databases)]
        self.places = {place.name: place for place in places}
        self.nodes = {
            place.name: self.enter_context(
                SteppedNode(folder / place.name, self.clock, **settings_of(place))
            )
            for place in places
        }
        for database in databases:
            install(self.nodes[database.name].node)
        self._sent = {(a, b): [] for a in self.nodes for b in self.nodes if a != b}
        self.tea, self.jam = self.places["erp"].add_products(2)
        self.places["erp"].edit(PARTNER, "1", lambda _: {EXISTS: True, "ИНН": "1"}, None)
        self.settle()

    def place_order(self, place="shop"):
        cells = {EXISTS: True, "Метка": TAG, "Контрагент": "1", "Адрес": "Тверь"}
        line = {EXISTS: True, "Количество": 2, "Цена": Decimal(100), NOTE: "хрупкое"}
        cells |= {(self.tea, name): value for name, value in line.items()}
        self.edit(place, {cell: cells[cell] for cell in cells if place in holders(ORDER, cell)})

    def edit(self, place, cells, is_sent=True):
        self.clock.advance(10)
        assert self.places[place].edit(ORDER, TAG, lambda _: cells, lambda: None)
        if is_sent:
            self.send(place)

    def send(self, place):
        PullWorker(self.nodes[place].runtime, 1).step()
        bodies = self.nodes[place].take_outbox()
        for receiver in self.nodes.keys() - {place}:
            self._sent[place, receiver] += bodies

    def receive(self, sender, receiver):
        bodies, self._sent[sender, receiver] = self._sent[sender, receiver], []
        self.nodes[receiver].receive(*bodies)

    def carry(self, sender, receiver):
        self.receive(sender, receiver)
        self.nodes[receiver].work()
        self.send(receiver)

    def settle(self):
        for _ in range(10):
            self.clock.advance(10)
            for place in self.nodes:
                self.send(place)
            if not any(self._sent.values()):
                return
            for sender, receiver in self._sent:
                self.carry(sender, receiver)
        raise AssertionError("the nodes go on sending to each other")

    def value(self, cell):
        """What all the systems that hold the cell agree on."""
        orders = [self.places[place].objects(ORDER) for place in sorted(holders(ORDER, cell))]
        assert all(len(found) == 1 for found in orders), orders
        (value,) = {cells.get(cell) for [(_, _, cells)] in orders}
        return value

    def conflicts(self):
        found = (each for node in self.nodes.values() for each in node.store.conflicts.open())
        return {each.conflict.field for each in found}

    def die_before_the_commit(self, place, monkeypatch):
        """Applies what waits in the inbox to the system, but the home never hears of it."""

        def commit(group):
            raise Died

        with monkeypatch.context() as patch, pytest.raises(Died):
            patch.setattr(Group, "commit", commit)
            worker = InboxWorker(self.nodes[place].runtime, "inbox")
            worker._size = 100
            worker.step()
        self.nodes[place].runtime.close()
        self.nodes[place].restart()


@pytest.fixture
def firm(tmp_path, monkeypatch, request):
    postgres = getattr(request, "param", None) and os.environ.get(SERVER_VARIABLE)
    if hasattr(request, "param") and not postgres:
        pytest.skip(f"{SERVER_VARIABLE} is not set")
    monkeypatch.setenv("EXCHANGE_OPERATOR_SECRET_SYSTEM", PASSWORD)
    monkeypatch.setattr(onec, "FORM_SECONDS", 0)
    with Firm(tmp_path, postgres) as firm:
        yield firm


@pytest.fixture
def ordered(firm):
    firm.place_order()
    firm.settle()
    return firm


def test_an_order_that_reaches_1c_first_through_the_depot_gets_its_prices(firm):
    firm.place_order()
    firm.carry("shop", "depot")
    firm.carry("depot", "erp")
    firm.settle()
    assert (firm.value((firm.tea, "Цена")), firm.value("СуммаДокумента")) == (100, 200)


def test_a_price_survives_a_later_edit_by_a_system_that_holds_no_prices(ordered):
    firm = ordered
    firm.edit("shop", {(firm.tea, "Цена"): Decimal(120)})
    firm.carry("shop", "depot")
    firm.edit("depot", {(firm.tea, "Количество"): 3})
    firm.carry("depot", "erp")
    firm.settle()
    assert (firm.value("СуммаДокумента"), firm.conflicts()) == (360, set())


def test_a_number_that_a_system_gave_is_not_cleared_by_the_creators_empty_one(firm):
    firm.place_order("erp")
    firm.carry("erp", "shop")
    firm.edit("shop", {"Курьер": "Иван"})
    firm.carry("shop", "depot")
    firm.settle()
    assert firm.value("НомерСборки") == "СБ-1"


def test_an_edit_saved_in_1c_between_the_read_and_the_write_is_kept(ordered):
    firm = ordered
    firm.edit("shop", {"Адрес": "Клин"})
    firm.base.mishap("PATCH", before=lambda: firm.edit("erp", {"Адрес": "Псков"}, is_sent=False))
    firm.settle()
    assert (firm.value("Адрес"), firm.conflicts()) == ("Псков", {"Адрес"})


def test_1c_is_read_again_for_each_message_of_a_group(ordered):
    firm = ordered
    firm.base.honours_if_match = False
    firm.places["shop"].edit(PARTNER, "1", lambda _: {"КПП": "77"}, lambda: None)
    firm.send("shop")
    firm.edit("shop", {"Адрес": "Клин"})
    firm.base.mishap("PATCH Cat", after=lambda: firm.edit("erp", {"Адрес": "Псков"}, is_sent=False))
    firm.nodes["erp"].inbox_worker._size = 100
    firm.settle()
    assert (firm.value("Адрес"), firm.conflicts()) == ("Псков", {"Адрес"})


@pytest.mark.parametrize("lifted_at", ["erp", "shop"])
def test_an_order_marked_in_1c_stays_so_and_keeps_the_edits_made_meanwhile(ordered, lifted_at):
    firm = ordered
    firm.edit("erp", {EXISTS: None})
    firm.carry("erp", "shop")
    firm.edit("depot", {"Курьер": "Иван"})
    firm.carry("depot", "shop")
    firm.settle()
    assert (firm.value(EXISTS), firm.value("Курьер")) == (None, "Иван")

    firm.edit(lifted_at, {EXISTS: True})
    firm.settle()
    assert (firm.value(EXISTS), firm.value("Курьер"), firm.conflicts()) == (True, "Иван", set())


def test_a_deletion_that_loses_leaves_the_order_posted_and_its_lines_whole(ordered):
    firm = ordered
    firm.edit("shop", {EXISTS: None})
    firm.carry("shop", "erp")
    firm.clock.advance(60)
    firm.edit("depot", {"Адрес": "Клин"})
    firm.carry("depot", "erp")
    firm.settle()
    assert (firm.value("Posted"), firm.value((firm.tea, NOTE))) == (True, "хрупкое")
    assert (firm.value("Адрес"), firm.conflicts()) == ("Клин", {EXISTS})


@pytest.mark.parametrize("place", ["erp", "shop"])
def test_a_write_cut_short_does_not_win_against_the_next_edit(ordered, place, monkeypatch):
    firm, quantity = ordered, (ordered.tea, "Количество")
    firm.edit("depot", {"Адрес": "Клин", quantity: 3})
    firm.receive("depot", place)
    firm.die_before_the_commit(place, monkeypatch)
    firm.edit("depot", {"Адрес": "Псков", quantity: 4})
    firm.clock.advance(60)
    firm.edit(place, {"Комментарий": "позвонить"}, is_sent=False)
    firm.settle()
    assert (firm.value("Адрес"), firm.value("СуммаДокумента")) == ("Псков", 400)
    assert firm.value("Комментарий") == "позвонить"
    assert firm.conflicts() <= {LINES}  # 1C's new sums cannot be told from a user's edit


def test_a_row_made_just_before_a_crash_is_not_sent_as_a_new_order(firm, monkeypatch):
    firm.place_order()
    firm.receive("shop", "depot")
    firm.die_before_the_commit("depot", monkeypatch)
    firm.edit("depot", {"Статус": "собран"})
    firm.settle()
    assert firm.value("Статус") == "собран"


@pytest.mark.parametrize("firm", ["postgres"], indirect=True)
@pytest.mark.parametrize("has_foreign_key", [True, False])
def test_a_line_added_between_the_read_and_the_write_is_not_deleted(
    ordered, has_foreign_key, monkeypatch
):
    firm, write, saved = ordered, SqlSession.write, []
    line = {(firm.jam, EXISTS): True, (firm.jam, "Количество"): 1}
    shop = firm.places["shop"]
    shop._run("SET lock_timeout = 50")
    if not has_foreign_key:
        shop._run("ALTER TABLE lines DROP CONSTRAINT lines_order_id_fkey")

    def add_line_and_write(session, jobs):
        monkeypatch.setattr(SqlSession, "write", write)
        firm.clock.advance(10)
        with suppress(psycopg.errors.LockNotAvailable):
            saved.append(shop.edit(ORDER, TAG, lambda _: line, lambda: None))
        if not saved:
            shop._run("ROLLBACK")
        return write(session, jobs)

    firm.edit("depot", {(firm.tea, "Количество"): 3})
    monkeypatch.setattr(SqlSession, "write", add_line_and_write)
    firm.carry("depot", "shop")
    firm.settle()
    assert bool(saved) != has_foreign_key  # with one, the user has to wait
    assert (firm.value((firm.jam, EXISTS)), firm.conflicts()) == (
        (True, {LINES}) if saved else (None, set())
    )


def test_an_edit_of_a_restored_row_that_is_not_yet_put_back_is_a_conflict(ordered):
    firm, shop, file = ordered, ordered.nodes["shop"], ordered.folder / "backup"
    firm.places["shop"].backup(file)
    firm.edit("erp", {"Адрес": "Клин", (firm.tea, "Цена"): Decimal(120)})
    firm.settle()
    firm.places["shop"].restore(file)
    recovery.go_ahead(shop.node)
    shop.inbox_worker.admit(after_failure=True)
    firm.edit("shop", {"Адрес": "Псков", (firm.tea, "Количество"): 3}, is_sent=False)
    firm.settle()
    assert (firm.value("Адрес"), firm.value("СуммаДокумента")) == ("Псков", 360)
    assert firm.conflicts() == {"Адрес", LINES}


def test_a_restored_home_takes_a_value_changed_back_for_an_edit(ordered):
    firm, shop, file = ordered, ordered.nodes["shop"], ordered.folder / "backup"
    firm.edit("depot", {"Курьер": "Иван"})
    firm.receive("depot", "shop")
    backup.make(shop.node, file)
    shop.work()
    firm.edit("depot", {"Курьер": "Пётр"})
    firm.edit("shop", {"Курьер": None}, is_sent=False)
    PullWorker(shop.runtime, 1).step()
    backup.restore(shop.store.home.path, file)
    shop.runtime.close()
    shop.restart()
    recovery.confirm(shop.node)
    firm.settle()
    assert firm.conflicts() == {"Курьер"}
    assert firm.value("Курьер") in (None, "Пётр")


def test_an_edit_of_a_row_made_just_before_a_crash_is_not_taken_for_a_reply(firm, monkeypatch):
    firm.place_order()
    firm.receive("shop", "depot")
    firm.die_before_the_commit("depot", monkeypatch)
    firm.edit("depot", {"Адрес": "Клин"}, is_sent=False)
    firm.edit("shop", {"Адрес": "Псков"})
    firm.settle()
    assert firm.conflicts() == {"Адрес"}


def test_a_partner_that_a_restored_home_has_forgotten_is_not_doubled_at_a_third_node(firm):
    erp, file = firm.nodes["erp"], firm.folder / "backup"
    backup.make(erp.node, file)
    firm.places["shop"].edit(PARTNER, "7", lambda _: {EXISTS: True, "ИНН": "7"}, lambda: None)
    firm.send("shop")
    firm.carry("shop", "depot")
    firm.receive("shop", "erp")
    erp.work()
    backup.restore(erp.store.home.path, file)
    erp.runtime.close()
    erp.restart()
    recovery.confirm(erp.node)
    recovery.send_again(erp.node)
    firm.settle()
    assert [tag for _, tag, _ in firm.places["depot"].objects(PARTNER)] == ["1", "7"]


@pytest.mark.parametrize(("deleter", "editor"), [("shop", "depot"), ("depot", "shop")])
def test_a_deletion_that_loses_does_not_lift_the_mark_of_a_user_of_1c(ordered, deleter, editor):
    firm = ordered
    firm.edit("erp", {EXISTS: None, "Posted": None})
    firm.edit(deleter, {EXISTS: None})
    firm.edit(editor, {"Адрес": "Клин"})
    firm.carry(deleter, "erp")
    firm.carry(editor, "erp")
    firm.settle()
    assert firm.value(EXISTS) is None

    firm.edit("erp", {EXISTS: True})
    firm.settle()
    assert (firm.value(EXISTS), firm.value("Адрес")) == (True, "Клин")


@pytest.mark.parametrize("is_in_backup", [True, False])
def test_an_order_deleted_before_a_restore_comes_back_with_its_last_values(firm, is_in_backup):
    file = firm.folder / "backup"
    if not is_in_backup:
        firm.places["depot"].backup(file)
    firm.place_order()
    firm.settle()
    if is_in_backup:
        firm.places["depot"].backup(file)
    firm.edit("depot", {"Курьер": "Иван"})
    firm.edit("depot", {EXISTS: None})
    firm.settle()
    firm.places["depot"].restore(file)
    recovery.go_ahead(firm.nodes["depot"].node)
    firm.nodes["depot"].inbox_worker.admit(after_failure=True)
    firm.nodes["depot"].work()
    firm.settle()
    assert not firm.places["depot"].objects(ORDER)

    firm.edit("erp", {EXISTS: True})
    firm.settle()
    assert firm.value("Курьер") == "Иван"


def test_an_emptied_number_which_1c_keeps_does_not_post_the_order_again(ordered):
    firm, number = ordered, ordered.value("Number")
    firm.edit("shop", {"Number": None})
    firm.settle()
    assert (firm.value("Number"), firm.base.posted_again) == (number, [])


@pytest.mark.parametrize(
    ("creator", "giver", "name"), [("depot", "erp", "Number"), ("erp", "depot", "НомерСборки")]
)
def test_a_restored_home_does_not_clear_a_number_that_it_has_yet_to_hear_of(
    firm, creator, giver, name
):
    node, file = firm.nodes[creator], firm.folder / "backup"
    backup.make(node.node, file)
    firm.place_order(creator)
    firm.carry(creator, giver)
    [(_, _, given)] = firm.places[giver].objects(ORDER)
    firm.edit(creator, {"Адрес": "Клин"}, is_sent=False)
    backup.restore(node.store.home.path, file)
    node.runtime.close()
    node.restart()
    recovery.confirm(node.node)
    firm.carry(giver, creator)
    [(_, _, taken)] = firm.places[creator].objects(ORDER)
    firm.settle()
    assert taken.get(name) == firm.value(name) == given[name]


def test_sums_go_back_however_many_prices_follow_one_list_of_lines(ordered):
    firm, price = ordered, (ordered.tea, "Цена")
    for each in (110, 120, 130):
        firm.edit("shop", {price: Decimal(each)})
    firm.carry("shop", "depot")
    firm.edit("depot", {(firm.tea, "Количество"): 3})
    firm.carry("depot", "erp")
    firm.settle()
    assert (firm.value("СуммаДокумента"), firm.conflicts()) == (390, set())


def test_an_order_brought_back_in_a_restored_database_is_brought_back_everywhere(ordered):
    firm, shop, file = ordered, ordered.nodes["shop"], ordered.folder / "backup"
    firm.edit("erp", {EXISTS: None})
    firm.settle()
    firm.clock.advance(7200)
    for number in ("77", "78"):
        firm.places["erp"].edit(PARTNER, "1", lambda _, n=number: {"КПП": n}, None)
        firm.settle()
        if number == "77":
            firm.places["shop"].backup(file)
    firm.places["shop"].restore(file)
    firm.edit("shop", {EXISTS: True}, is_sent=False)
    recovery.go_ahead(shop.node)
    shop.inbox_worker.admit(after_failure=True)
    shop.work()
    firm.settle()
    assert firm.value(EXISTS) is True


def test_a_field_cleared_in_an_order_made_just_before_a_crash_stays_so(firm, monkeypatch):
    firm.place_order()
    firm.receive("shop", "erp")
    firm.die_before_the_commit("erp", monkeypatch)
    firm.edit("erp", {"Адрес": None}, is_sent=False)
    firm.settle()
    assert (firm.value("Адрес"), firm.value("Posted")) == (None, True)


def test_a_restored_home_does_not_mix_up_two_senders_orders_with_one_id(firm):
    erp, file, shop = firm.nodes["erp"], firm.folder / "backup", firm.places["shop"]
    backup.make(erp.node, file)
    firm.place_order("depot")
    firm.receive("depot", "erp")
    erp.work()
    backup.restore(erp.store.home.path, file)
    erp.runtime.close()
    erp.restart()
    recovery.confirm(erp.node)
    shop.edit(ORDER, "9", lambda _: {EXISTS: True, "Метка": "9", "Контрагент": "1"}, lambda: None)
    firm.send("shop")
    firm.carry("shop", "erp")
    firm.settle()
    assert sorted(tag for _, tag, _ in firm.places["erp"].objects(ORDER)) == [TAG, "9"]


def test_a_lost_order_keeps_its_prices_if_a_message_overtakes_its_putting_back(firm, monkeypatch):
    erp, file, add_ahead = firm.nodes["erp"], firm.folder / "backup", Replay.add_ahead
    monkeypatch.setattr(onec, "CLOSED_SECONDS", 0)
    monkeypatch.setattr(Replay, "add_ahead", lambda it, new, held: add_ahead(it, new, held=True))
    firm.places["erp"].backup(file)
    firm.place_order()
    firm.settle()
    firm.places["erp"].restore(file)
    with suppress(Trouble):
        erp.inbox_worker.admit(after_failure=True)
    recovery.go_ahead(erp.node)
    erp.inbox_worker.admit(after_failure=True)
    firm.edit("depot", {"Адрес": "Клин"})
    firm.carry("depot", "erp")
    assert firm.places["erp"].objects(ORDER)
    assert Replay(erp.store).release()
    erp.work()
    firm.settle()
    assert (firm.value("СуммаДокумента"), firm.value("Адрес")) == (200, "Клин")
