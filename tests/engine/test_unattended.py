"""The engine at boot. Neither systemd nor Task Scheduler runs here: the tests start the job."""

import shlex
import shutil
import subprocess
import sys
from contextlib import closing
from xml.etree import ElementTree

import psutil
import pytest

from operator_app.host.home import Home
from operator_app.host.unattended import ScheduledTask, SystemdUnit
from operator_app.operations import unattended
from operator_app.operations.engine import EngineKeeper, Phase
from tests.support.nodes import RealNode
from tests.support.systemd import systemd  # noqa: F401
from tests.support.waiting import until


def engine_of(node):
    return until(node.node.engine.report).pid


def test_the_job_starts_the_engine_again_after_a_crash_and_ends_with_stop(shop):
    shop.engine = shop.spawn("run", "--keep-alive")
    first = engine_of(shop)
    psutil.Process(first).kill()
    until(lambda: engine_of(shop) != first)
    shop.stop()


def test_the_job_takes_over_when_another_engine_ends(shop):
    other = shop.start()
    first = engine_of(shop)
    shop.engine = shop.spawn("run", "--keep-alive", stderr=subprocess.PIPE)
    with shop.engine.stderr as said:
        assert b"Waiting for it to end" in said.readline()
    psutil.Process(first).kill()
    other.wait()
    until(lambda: engine_of(shop) != first)
    shop.stop()


def test_the_job_of_a_copied_home_ends_and_says_why(shop, tmp_path):
    shop.run_until_idle()
    shop.store.notes.put("origin", {"place": '{"folder":"x","machine":"y","computer":"Склад"}'})
    assert "Склад" in shop.call("run", "--keep-alive", status=2).stderr


def test_the_command_switches_one_home_on_and_off(systemd, shop, tmp_path):  # noqa: F811
    with RealNode(tmp_path / 'Обмен "1" 100% $HOME' / "erp") as node:
        before = node.start()
        assert node.call("unattended").stdout == "off\n"
        assert node.call("unattended", "on").stdout == "on\n"
        assert before.wait(30) == 0
        assert engine_of(node) != before.pid
        assert (systemd / "lingers").exists()
        assert not unattended.is_on(shop.node)

        assert node.call("unattended", "off").stdout == "off\n"
        assert not SystemdUnit(node.node.home).file.exists()
        assert node.node.engine.report()


def test_start_in_the_window_starts_the_job_which_outlives_it(systemd, shop):  # noqa: F811
    SystemdUnit(shop.node.home).add()
    with closing(EngineKeeper(shop.node)) as keeper:
        keeper.start()
        until(lambda: keeper.look().phase is Phase.RUNNING)
        assert not keeper.look().ours
    assert shop.node.engine.report()


def test_without_systemd_nothing_changes_and_the_reason_is_given(systemd, shop):  # noqa: F811
    (systemd / "absent").touch()
    shop.start()
    assert "Failed to connect to bus" in shop.call("unattended", "on", status=2).stderr
    assert not SystemdUnit(shop.node.home).file.exists()
    assert shop.engine.poll() is None


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_finds_no_fault_in_the_unit(systemd, tmp_path):  # noqa: F811
    unit = SystemdUnit(Home(tmp_path / 'Обмен "1" 100% $HOME'))
    unit.add()
    checked = subprocess.run(["systemd-analyze", "verify", unit.file], capture_output=True)
    assert checked.returncode == 0
    assert unit.name.encode() not in checked.stdout + checked.stderr


def test_the_scheduled_task_names_the_account_and_this_home(tmp_path):
    home = tmp_path / "Рога & копыта"
    task = ElementTree.fromstring(ScheduledTask(Home(home)).definition("ОФИС\\Анна"))
    assert task.findtext(".//{*}UserId") == "ОФИС\\Анна"
    assert task.findtext(".//{*}Command") == sys.executable
    arguments = shlex.split(task.findtext(".//{*}Arguments"), posix=False)
    assert arguments[2:] == ["--home", f'"{home}"', "run", "--keep-alive"]
