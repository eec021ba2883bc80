import json
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

from operator_app.cli import _root

RECORDS = [
    '{"type": "Товар", "id": "1", "data": {"Имя": "Чай «Ассам»", "Цена": 1719.50}}',
    '{"type": "Товар", "id": "2", "data": {"Код": 12345678901234567890123456789012345678}}',
]
EXPORTED = (
    '{"type":"Товар","id":"1","data":{"Имя":"Чай «Ассам»","Цена":1719.50}}\n'
    '{"type":"Товар","id":"2","data":{"Код":12345678901234567890123456789012345678}}\n'
)


@pytest.fixture
def call(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(*arguments, status=0, file=None):
        if file is not None:
            Path("file").write_bytes(file.encode() if isinstance(file, str) else file)
        result = CliRunner().invoke(_root, arguments, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.stdout + result.stderr

    return call


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
@pytest.mark.parametrize("layout", ["{}\n{}", "\r\n{}\r\n\r\n{}\r\n", "[\n {},\n {}\n]"])
def test_records_come_out_as_they_went_in_however_the_file_was_saved(call, layout, encoding):
    call("records", "import", "file", file=layout.format(*RECORDS).encode(encoding))
    assert call("records", "export") == EXPORTED
    assert json.loads(call("status", "--json"))["changes"] == 2


@pytest.mark.parametrize("layout", ["{}\n{}\n{}", "[{},\n{},\n{}]"])
@pytest.mark.parametrize(
    "bad",
    [
        '{"type": "T", "id": "3", "data": {"a": }}',
        '{"type": "T", "data": {}}',
        '{"type": "T", "id": "3"}',
        '{"type": "T", "id": "3", "data": {"a": %s}}' % ("[" * 200 + "]" * 200),
    ],
    ids=["broken", "no id", "no data", "too deep"],
)
def test_a_bad_record_names_its_line_and_changes_nothing(call, layout, bad):
    assert "line 3" in call(
        "records", "import", "file", status=2, file=layout.format(*RECORDS, bad)
    )
    assert call("records", "export") == ""


def test_settings_import_changes_only_the_keys_given_unless_told_to_replace(call):
    call("settings", "import", "file", file='node = "shop"\n[threads]\ninbox = 2')
    call("settings", "import", "file", file="[threads]\noutbox = 3")
    exported = call("settings", "export")
    assert tomllib.loads(exported)["threads"] == {"changes": 1, "outbox": 3, "inbox": 2}

    call("settings", "import", "file", "--replace", file='node = "other"')
    assert tomllib.loads(call("settings", "export"))["threads"]["inbox"] == 4
    call("settings", "import", "file", "--replace", file=exported)
    assert call("settings", "export") == exported


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("[threads]\ninbx = 2", "inbx"),
        ("[threads]\ninbox = 0", "threads.inbox"),
        ('[channels.main]\nkind = "hub"\nurl = "http://h"\ndirection = "up"', "channels.main"),
        ('[channels.main]\nkind = "hub"\nurl = "http://me:hunter2@h"', "password"),
        ("[threads", "line 2"),
    ],
)
def test_bad_settings_are_refused_by_name_and_change_nothing(call, text, named):
    before = call("settings", "export")
    output = call("settings", "import", "file", status=2, file=f'node = "shop"\n{text}\n')
    assert named in output and "hunter2" not in output
    assert call("settings", "export") == before


def test_without_a_keyring_a_secret_is_refused_with_the_way_out(shop):
    result = shop.call("secret", "set", "main", input="hunter2\n", status=1)
    assert "EXCHANGE_OPERATOR_SECRET_MAIN" in result.stderr
