"""Records, ID and settings files: their encodings, their limits, and what a spoilt one does."""

import json
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from operator_app.connectors.records import files
from operator_app.connectors.records import operations as records
from operator_app.core import codec
from operator_app.core.problems import Trouble
from operator_app.host.toml_files import read_toml
from operator_app.operations import id_files, ids
from tests.support.stepped import envelope

HEADER = "node,remote_type,remote_id,local_type,local_id\n"
RECORD = '{"type": "T", "id": "1", "data": {"name": "%s"}}\n'
reusing_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "file").write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "file"

    return save


def names_in(path, encoding=None):
    return [codec.decode(change.content)["name"] for change in files.read(path, encoding)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1251", "cp866"])
@pytest.mark.parametrize("name", ["Основной склад", "молоко", "Иванов Пётр, г. Тверь", "ИНН"])
def test_russian_is_read_in_each_usual_encoding(saved, name, encoding):
    assert names_in(saved((RECORD % name).encode(encoding))) == [name]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1251"])
def test_russian_far_into_a_long_file_is_read(saved, encoding):
    names = ["tea"] * 6000 + ["Чай с лимоном, " * 20] * 2000
    assert names_in(saved("".join(RECORD % name for name in names).encode(encoding))) == names


def test_an_unclear_encoding_is_refused_until_it_is_named(saved):
    path = saved((RECORD % "Я").encode("cp866"))
    with pytest.raises(Trouble, match="encoding is not clear") as caught:
        names_in(path)
    assert "--encoding" in caught.value.problem.advice()
    assert names_in(path, "cp866") == ["Я"]


def test_a_huge_wrong_file_is_refused_at_its_start(shop, saved):
    with (path := saved(b"")).open("wb") as file:
        file.truncate(200 * 2**20)
    with pytest.raises(Trouble, match=r"line 1: .* larger than 32 MB"):
        records.import_file(shop.node, path)
    for read in (read_toml, lambda path: [*id_files.read(path)]):
        with pytest.raises(Trouble, match="is larger than"):
            read(path)


def test_what_would_swell_in_memory_is_refused(saved):
    with pytest.raises(Trouble, match="more than 2000000 values"):
        names_in(saved('{"type": "T", "id": 1, "data": {"a": [%s0]}}' % ("0," * 2_000_000)))
    with pytest.raises(Trouble, match="nested deeper"):
        read_toml(saved("a" + '.a."="' * 10_000 + " = 1"))
    with pytest.raises(Trouble, match="line 2: the row is longer"):
        [*id_files.read(saved(HEADER + '"\n",' * 100_000))]


texts = st.text('[]{}",\\\nя ', max_size=8)


@reusing_files
@given(st.lists(texts, max_size=4), st.sampled_from([None, 1]), st.integers(1, 40))
def test_an_array_gives_its_records_wherever_its_pieces_are_cut(
    saved, monkeypatch, names, indent, piece
):
    monkeypatch.setattr(files, "_PIECE", piece)
    array = [{"type": "T", "id": 1, "data": {"name": name, "lines": [{}]}} for name in names]
    assert names_in(saved(json.dumps(array, indent=indent) + "\n")) == names


noise = st.binary(max_size=4) | st.sampled_from([b"[", b"]", b"{", b"}", b",", b"e9999999", b'"'])


@reusing_files
@given(st.integers(0, 110), st.integers(0, 4), noise)
def test_a_spoilt_array_is_refused_unless_it_is_still_json(saved, at, cut, inserted):
    whole = b'[{"type":"T","id":1,"data":{"a":[1.5]}},\n{"type":"T","id":2,"data":{"a":"]"}}]'
    spoilt = whole[: at + 1] + inserted + whole[at + 1 + cut :]
    with suppress(Trouble):
        assert len([*files.read(saved(spoilt), "utf-8")]) == len(json.loads(spoilt))


@reusing_files
@given(st.integers(0, 90), st.integers(0, 4), noise)
def test_a_spoilt_id_file_is_imported_or_refused_with_a_cause(shop, saved, at, cut, inserted):
    whole = f'{HEADER}erp,Склады,"7,1",Store,\'=1\n'.encode()
    with suppress(Trouble):
        path = saved(whole[:at] + inserted + whole[at + cut :])
        result = ids.import_file(shop.node, path, replace=True)
        assert len(result.conflicts) + result.added + result.corrected + result.unchanged <= 3


@pytest.mark.parametrize("has_met", [True, False])
def test_a_nodes_name_links_in_any_case(shop, saved, has_met):
    if has_met:
        shop.apply(envelope("x", {}, type="Other"))
    shop.save("Item", "main", {"n": "ours"})
    shop.take_outbox()
    ids.import_file(shop.node, saved(f"{HEADER}ERP,Item,7,Item,main\n"))
    shop.apply(envelope("7", {"n": "theirs"}, version=2**50))
    assert [(id, data) for (type, id), data in shop.records().items() if type == "Item"] == [
        ("main", {"n": "theirs"})
    ]
