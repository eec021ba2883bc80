from operator_app.core import pairing
from operator_app.core.setup import FieldInfo


def pairs(left, right, places=None):
    found = pairing.propose_pairs(left, right, places or {})
    return {path: pair.right for path, pair in found.items()}


def texts(*names):
    return [FieldInfo(name, "text") for name in names]


def test_1cs_description_is_a_name_before_it_is_a_description():
    assert pairs(texts("Description"), texts("description", "name")) == {"Description": "name"}


def test_a_name_alone_does_not_pair_fields_of_unfit_kinds():
    assert pairs(texts("Code"), [FieldInfo("code", "number")]) == {}


def test_a_foreign_key_takes_only_a_reference_to_its_table():
    left = [FieldInfo("Партнер", "reference", "P"), FieldInfo("Контрагент", "reference", "K")]
    right = [FieldInfo("customer_id", "reference", "customers")]
    assert pairs(left, right, {"K": "customers"}) == {"Контрагент": "customer_id"}
    assert pairs(left, right, {"K": "suppliers"}) == {}


def test_a_key_is_never_a_name_or_a_number():
    assert pairing.propose_key(texts("Description", "Number")) == []
    assert pairing.propose_key(texts("КПП", "Description", "ИНН")) == ["ИНН", "КПП"]


def test_statuses_are_proposed_only_for_a_base_that_has_them():
    assert pairing.propose_values(["Закрыт"], ["new", "done"]) == {
        "new": ["НеСогласован"],
        "done": ["Закрыт"],
    }
    assert pairing.propose_values(["Открыт"], ["new", "done"]) == {}
