import json
import os
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

from operator_app.cli import _root
from operator_app.core.clock import local_time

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
        ("[threads]\ninbox = 0", "`inbox` must be at least 1 - at `threads`"),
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


@pytest.mark.parametrize("name", ["№5", "Б-130001 №5", "м²", "я", "😀"])
def test_short_utf_8_is_not_taken_for_another_encoding(call, name):
    record = f'{{"type":"Catalog.Products","id":"1","data":{{"name":"{name}"}}}}\n'
    call("records", "import", "file", file=record)
    assert call("records", "export") == record


def test_utf_8_that_has_lost_a_byte_is_refused(call):
    damaged = 'node = "Цена"\n'.encode().replace(b"\xa6", b"")
    assert "UTF-8" in call("settings", "import", "file", status=2, file=damaged)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (("messages", "list", "--since", "yesterday"), "--since"),
        (("messages", "list", "--limit", "9" * 30), "--limit"),
        (("messages", "list", "--search", "\udcff"), "not UTF-8"),
        (("messages", "export", ""), "is a directory"),
        (("backup", "absent/copy.db"), "no folder absent"),
    ],
)
def test_a_wrong_call_names_what_is_wrong(call, arguments, named):
    assert named in call(*arguments, status=2)


def test_a_time_that_status_prints_can_be_handed_to_a_filter(call):
    call("records", "import", "file", file=RECORDS[0])
    assert call("messages", "list", "--json", "--since", local_time(time.time() - 60))
    assert not call("messages", "list", "--json", "--since", local_time(time.time() + 120))


def test_a_type_is_paused_and_resumed(call):
    assert call("types", "pause", "Товар") == "Товар\n"
    call("types", "resume", "Товар")
    assert call("types", "pause") == ""


def test_a_piped_secret_in_another_encoding_is_refused_and_not_saved_damaged():
    result = CliRunner().invoke(_root, ["secret", "set", "main"], input="пароль".encode("cp866"))
    assert result.exit_code == 2 and "not UTF-8" in result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_output_that_cannot_be_written_ends_without_a_traceback(shop):
    reading, closed = os.pipe()
    os.close(reading)
    cases = ((closed, 141, b""), ("/dev/full", 1, b"No space left on device\n"))
    for target, status, words in cases:
        with open(target, "wb") as output:  # noqa: PTH123
            child = shop.spawn("journal", stdout=output, stderr=subprocess.PIPE)
        assert child.communicate()[1].removeprefix(b"Error: [Errno 28] ") == words
        assert child.returncode == status


def test_no_summary_in_a_list_of_commands_is_cut_short(call):
    groups = [name for name in _root.list_commands(None) if "COMMAND" in call(name, "--help")]
    for arguments in [[], *([name] for name in groups)]:
        assert "..." not in call(*arguments, "--help").partition("Commands:")[2], arguments
