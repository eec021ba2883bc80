import pytest
from click.testing import CliRunner

from operator_app.cli import _root
from operator_app.core import codec
from tests.support.onec_base import NODE
from tests.support.onec_driver import ORDER, ORDERS, PARTNER, PARTNERS
from tests.support.onec_node import OneCNode
from tests.support.stepped import envelope


@pytest.fixture
def erp(onec, tmp_path):
    with OneCNode(tmp_path / "base", system=onec.settings()) as node:
        yield node


@pytest.fixture
def call(erp):
    def call(*arguments, status=0):
        result = CliRunner().invoke(
            _root, ["--home", str(erp.node.home.path), "system", *arguments]
        )
        assert result.exit_code == status, result.output
        return result.stdout + result.stderr

    return call


def test_check_tells_by_its_exit_status(erp, call):
    assert "works" in call("check")
    erp.configure(system={"exchange_plan": "Другой"})
    assert "1C publishes no exchange plan “Другой”" in call("check", status=1)


def test_plans_nodes_and_types_are_listed_without_the_bases_own_node(onec, call):
    onec.shows_this_node = True
    node = {"plan": "Обмен", "node": NODE, "code": "ШИНА", "name": "Шина"}
    assert codec.decode(call("nodes", "--json")) == node
    assert call("nodes").split()[4:] == list(node.values())
    assert call("types").split() == [
        "AccumulationRegister.Заказы",
        "Catalog.Валюты",
        "Catalog.Контрагенты",
        "Catalog.Номенклатура",
        "Document.ЗаказКлиента",
        "InformationRegister.Цены",
    ]
    onec.refuse("ExchangePlan", "Доступ запрещен", status=401, code="20")
    assert "Обмен: 1C denies access: Доступ запрещен" in call("nodes")


def test_a_load_is_asked_for_stopped_and_followed(onec, erp, call):
    ids = {onec.edit(PARTNERS) for _ in range(3)}
    onec.registered.clear()
    assert "No types" in call("load", status=2)
    assert "does not publish Catalog.Нет" in call("load", "Catalog.Нет", status=2)
    call("load", PARTNER)
    assert f"{PARTNER}: 0 read so far" in call("status")
    call("load", "--stop")
    assert erp.exchange() == {}
    erp.configure(system={"types": [PARTNER]})
    call("load")
    assert erp.exchange().keys() == ids
    assert codec.decode(call("status", "--json"))["loads"] == [
        {"type": PARTNER, "objects": 3, "finished": True}
    ]


def test_a_pause_is_shown_and_ended(onec, erp, call):
    onec.received = 3
    erp.exchange()
    onec.received = 1
    erp.exchange()
    assert "fell from 3 to 1" in call("status", status=1)
    call("go-ahead")
    assert "no pause" in call("status")


def test_a_doubt_is_shown_and_settled(onec, erp, call):
    onec.mishap(f"POST {ORDERS}", lose="request")
    erp.receive(envelope("17", {"Комментарий": "срочно"}, type=ORDER))
    erp.exchange()
    id = str(erp.messages()[0].id)
    assert f'message {id}, {ORDER} {{"Комментарий":"срочно"}}' in call("status", status=1)
    call("settle", id, status=2)
    call("settle", id, "--absent")
    erp.exchange()
    assert (erp.states(), len(onec.all(ORDERS))) == (["done"], 1)
    assert "not in doubt" in call("settle", id, "--absent", status=2)


def test_another_kind_of_system_has_no_lists(erp, call):
    erp.configure(system={"kind": "records"})
    assert "not a 1C base" in call("types", status=2)
