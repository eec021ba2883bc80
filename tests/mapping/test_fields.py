"""Each mapping setting, with the record store and with a SQL database."""

from decimal import Decimal

import pytest

from operator_app.core import codec
from operator_app.core.system import Change
from tests.support.shop import open_shop, read, ref, save
from tests.support.stepped import envelope


@pytest.fixture(params=["records", "sqlite"])
def partners(request, node):
    if request.param == "records":
        yield Partners(node)
        return
    for shop in open_shop("sqlite", request):
        shop.run("""
            CREATE TABLE partners (id text PRIMARY KEY, name text, inn text, kpp text, code text,
                note text, rate {decimal}, parent text REFERENCES partners)
        """)
        node.configure(system=shop.settings({"Partner": {"table": "partners"}}))
        yield Partners(node)


class Partners:
    def __init__(self, node):
        self.node = node

    def rules(self, **rules):
        self.node.configure(types={"Partner": rules})

    def have(self, id, **data):
        save(self.node.runtime.system(), "Partner", id, data)

    def come(self, subject, **data):
        self.node.apply(envelope(subject, data, type="Partner"))

    def sent(self, id):
        self.node.store.changes.register([Change("Partner", id)])
        return [codec.decode(body) for body in self.node.take_outbox()]

    def all(self):
        system = self.node.runtime.system()
        return {id: filled(read(system, "Partner", id)) for id in system.ids("Partner")}


def filled(data):
    return {name: value for name, value in data.items() if value is not None}


def test_a_type_that_is_only_sent_is_passed_over_until_its_direction_changes(partners, node):
    partners.rules(direction="send")
    partners.come("1", name="Альфа")
    [message] = node.messages()
    assert message.problem.title() == "This node is not set to receive Partner"

    partners.rules(direction="receive")
    node.store.moves.retry([message.id])
    node.work()

    assert partners.all() == {"1": {"name": "Альфа"}}


@pytest.mark.parametrize(
    ("direction", "count"), [("both", 1), ("send", 1), ("receive", 0), ("none", 0)]
)
def test_the_direction_decides_whether_a_type_is_sent(partners, direction, count):
    partners.rules(direction=direction)
    partners.have("1", name="Альфа")
    assert len(partners.sent("1")) == count


def test_another_name_holds_both_ways_and_in_references(partners, node):
    remote = "Catalog.Контрагенты"
    partners.rules(remote_name=remote)

    node.apply(
        envelope("2", {"parent": ref(remote, "1")}, type=remote), envelope("1", {}, type=remote)
    )
    assert partners.all()["2"] == {"parent": ref("Partner", "1")}

    partners.have("3", parent=ref("Partner", "1"))
    [sent] = partners.sent("3")
    assert (sent["type"], sent["data"]["parent"]["$type"]) == (remote, remote)


def test_fields_are_renamed_both_ways_even_crosswise(partners):
    partners.rules(rename={"name": "Наименование", "inn": "kpp", "kpp": "inn"})

    partners.come("1", Наименование="Альфа", inn="a", kpp="b")
    assert partners.all() == {"1": {"name": "Альфа", "kpp": "a", "inn": "b"}}

    partners.have("2", name="Бета", inn="c", kpp="d")
    assert filled(partners.sent("2")[0]["data"]) == {"Наименование": "Бета", "kpp": "c", "inn": "d"}


def test_a_dropped_field_is_neither_sent_nor_taken_nor_lost(partners):
    partners.rules(drop=["note", "Фото"], natural_key=["inn"])
    partners.have("1", inn="77", note="ours")
    assert filled(partners.sent("1")[0]["data"]) == {"inn": "77"}

    partners.come("x", inn="77", name="Альфа", note="theirs", Фото="…")

    assert partners.all() == {"1": {"inn": "77", "name": "Альфа", "note": "ours"}}


def test_a_dropped_reference_is_not_waited_for(partners):
    partners.rules(drop=["parent"])
    partners.come("1", name="Альфа", parent=ref("Partner", "never"))
    assert partners.all() == {"1": {"name": "Альфа"}}


def test_constants_win_over_what_comes(partners):
    partners.rules(constants={"note": "from 1C", "rate": 0.1})
    partners.come("1", note="theirs")
    assert partners.all() == {"1": {"note": "from 1C", "rate": Decimal("0.1")}}


def test_a_field_that_is_never_overwritten_is_set_only_in_a_new_object(partners):
    partners.rules(never_overwrite=["name", "note"], constants={"note": "new"})
    partners.come("1", name="first", inn="1")
    partners.come("1", name="second", inn="2")
    assert partners.all() == {"1": {"name": "first", "inn": "2", "note": "new"}}


def test_natural_keys_are_tried_in_order(partners):
    partners.rules(natural_key=["inn", "kpp"], further_keys=[["code"], ["name"]])
    partners.have("by inn", inn="77", kpp="01")
    partners.have("by code", code="A")
    partners.have("by name", name="Альфа")

    partners.come("1", inn="77", kpp="01", code="A", note="1")
    partners.come("2", inn="77", kpp="02", code="B", name="Альфа", note="2")
    partners.come("3", inn="", kpp="", code="", name="Бета", note="3")

    notes = {id: data.get("note") for id, data in partners.all().items()}
    assert notes == {"by inn": "1", "by code": None, "by name": "2", "3": "3"}


def test_a_natural_key_goes_by_local_names_and_can_hold_a_reference(partners):
    partners.rules(natural_key=["name", "parent"], rename={"name": "Имя"})
    partners.have("top", name="Группа")
    partners.have("inside", name="Альфа", parent=ref("Partner", "top"))
    partners.have("outside", name="Альфа")

    partners.come("2", Имя="Альфа", parent=ref("Partner", "1"), note="found")
    partners.come("1", Имя="Группа")

    notes = {id: data.get("note") for id, data in partners.all().items()}
    assert notes == {"top": None, "inside": "found", "outside": None}


def test_two_new_objects_with_one_key_become_one(partners, node):
    partners.rules(natural_key=["inn"])
    node.apply(*(envelope(str(n), {"inn": str(n // 2)}, type="Partner") for n in range(40)))
    assert sorted(partners.all(), key=int) == [str(n) for n in range(0, 40, 2)]


def test_several_matches_wait_for_the_operator_and_change_nothing(partners, node):
    partners.rules(natural_key=["inn"], further_keys=[["name"]])
    partners.have("a", inn="77", name="Альфа")
    partners.have("b", inn="77")
    before = partners.all()

    partners.come("1", inn="77", name="Альфа", note="new")

    [message] = node.messages()
    assert message.state == "failed"
    assert message.problem.title() == "Partner 1 matches several objects here: a, b"
    assert partners.all() == before
