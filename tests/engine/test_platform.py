"""What differs between Windows and other systems. Each test runs on all of them."""

import logging
import os
import subprocess
import sys
import threading
from contextlib import closing
from datetime import datetime

import keyring
import psutil
import pytest

from operator_app.cli.output import Exit
from operator_app.connectors.commerceml import files
from operator_app.core.clock import local_time
from operator_app.host import control, logs, machine, secrets
from operator_app.host.home import Home
from operator_app.operations.engine import EngineKeeper, Phase
from operator_app.operations.files import saving
from tests.support.waiting import until


@pytest.fixture
def stuck(shop, monkeypatch):
    process = psutil.Process(shop.start().pid)
    # On Windows, a virtual environment's Python is a launcher with the engine as its child.
    engine = psutil.Process(shop.node.engine.report().pid)
    assert engine in (process, *process.children())
    shop.node.engine.close()
    monkeypatch.setattr(control, "REPLY_TIMEOUT", 0.05)
    engine.suspend()
    yield engine
    if engine.is_running():
        engine.kill()


def test_a_stuck_engine_is_seen_to_run_and_is_ended_by_force(shop, stuck):
    assert '"running":true' in shop.call("status", "--json", status=None).stdout
    shop.call("stop", "--force")
    assert shop.engine.wait(30)
    assert shop.node.engine.report() is None


def test_a_stuck_engine_that_takes_no_more_callers_is_not_taken_for_none(shop, stuck):
    assert all(shop.node.engine.report() for _ in range(60))


def test_the_windows_stop_comes_back_from_a_stuck_engine_and_force_ends_it(shop, stuck):
    with closing(EngineKeeper(shop.node)) as keeper:
        assert keeper.stop().phase is Phase.STOPPING
        keeper.force()
        until(lambda: keeper.look().phase is Phase.STOPPED)
    assert shop.engine.wait(30)


@pytest.mark.parametrize("held", ["engine.log", "engine.log.2"])
def test_rotation_drops_nothing_early_while_a_log_is_open_elsewhere(tmp_path, held):
    with closing(logs._PrivateFile(tmp_path / "engine.log", "a", 100, 4, "utf-8", True)) as log:

        def write(numbers):
            for number in numbers:
                log.handle(logging.makeLogRecord({"msg": f"{number:020}"}))

        write(range(12))
        with (tmp_path / held).open():
            write(range(12, 18))
        write([18])
    kept = sorted(int(line) for file in tmp_path.iterdir() for line in file.read_text().split())
    assert kept == list(range(19))


def test_a_file_is_saved_although_another_program_holds_it_for_a_moment(tmp_path):
    with saving(tmp_path / "report") as file:
        file.write(b"whole")
        scanner = (tmp_path / "report.partial").open()
        release = threading.Timer(0.2, scanner.close)
        release.start()
    release.join()
    assert (tmp_path / "report").read_bytes() == b"whole"


def test_a_file_with_a_path_past_260_characters_is_found(tmp_path):
    name = f"{'a' * 150}/{'b' * 150}.jpg"
    picture = machine.long_path(tmp_path / name)
    picture.parent.mkdir()
    picture.write_bytes(b"picture")
    assert [(at, path.read_bytes()) for at, path in files.files_under(tmp_path)] == [
        (name, b"picture")
    ]


def test_a_secret_of_any_length_fits_a_keyring_as_small_as_that_of_windows(tmp_path, monkeypatch):
    entries = {}

    def keep(service, name, text):
        assert 0 < len(text.encode("utf-16-le")) <= 2560
        entries[service, name] = text

    monkeypatch.setattr(keyring, "set_password", keep)
    monkeypatch.setattr(keyring, "get_password", lambda *key: entries.get(key))
    monkeypatch.setattr(secrets, "hide", lambda secret: None)  # later tests need not scrub these
    kept = secrets.Secrets(Home(tmp_path))
    for length in (3001, 1800, 1799, 1201, 1200, 600, 599, 1):
        secret = "".join(chr(0x1F600 + n % 70) for n in range(length))
        kept.save("main", secret)
        assert kept.get("main") == secret


def test_a_time_near_1970_is_shown():
    assert datetime.fromisoformat(local_time(60)).timestamp() == 60


def test_arguments_are_taken_as_they_were_typed(shop):
    shop.environment["NAME"] = "expanded"
    for word in ("*", "~", "$NAME"):
        assert f"'{word}'" in shop.call(word, status=2).stderr


def test_a_secret_from_the_null_device_is_refused_as_empty(shop):
    with shop.spawn("secret", "set", "system", stdin=subprocess.DEVNULL) as command:
        try:
            assert command.wait(60) == Exit.WRONG_CALL
        finally:
            command.kill()


def test_a_reader_that_has_left_is_no_error(shop):
    reading, writing = os.pipe()
    os.close(reading)
    with shop.spawn("settings", "export", stdout=writing, stderr=subprocess.PIPE) as command:
        os.close(writing)
        assert (command.stderr.read(), command.wait()) == (b"", Exit.PIPE_CLOSED)


@pytest.mark.skipif(sys.platform != "win32", reason="other systems' shells expand wildcards")
def test_exports_are_added_by_a_wildcard(shop, tmp_path):
    from tests.support.commerceml_large import write_large_export

    write_large_export(tmp_path / "export", 1)
    assert shop.call("exports", "add", tmp_path / "export" / "*.xml").stdout == "1\n"
