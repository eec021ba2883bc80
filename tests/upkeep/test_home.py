"""Homes that cannot be used, the home's rights, and its logs."""

import os
import stat
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest

from operator_app.host import logs, machine
from operator_app.operations import backup
from operator_app.operations.node import Node
from tests.support.nodes import RealNode
from tests.support.upkeep import refusal, tear

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX file modes and mounts")


@pytest.mark.parametrize("table", [None, "message", "seen"])
def test_a_damaged_home_is_refused_with_the_way_out_and_left_untouched(tmp_path, table):
    with RealNode(tmp_path / "shop") as node:
        node.save(("Item", "1", {}))
    tear(node.path / "exchange.db", table)
    before = (node.path / "exchange.db").read_bytes()
    assert "exchange-operator restore" in node.run_until_idle(status=2).stderr
    assert (node.path / "exchange.db").read_bytes() == before


def test_an_engine_that_meets_damage_in_its_work_stops(tmp_path):
    with RealNode(tmp_path / "shop") as node:
        node.save(("Item", "1", {}))
    tear(node.path / "exchange.db", "minute")
    as_if_large = (
        "from operator_app import cli, store; store.Database.check = lambda *_: None; cli.main()"
    )
    command = [sys.executable, "-c", as_if_large, "--home", node.path, "run"]
    ended = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60)
    assert (ended.returncode, "is damaged" in ended.stderr) == (2, True)


@posix_only
@pytest.mark.parametrize(("kind", "refused"), [("nfs4", True), ("cifs", True), ("btrfs", False)])
def test_a_home_on_a_network_drive_is_refused(tmp_path, monkeypatch, kind, refused):
    mounts = {"/": "nfs", str(tmp_path): kind, f"{tmp_path}/ho": "cifs"}
    table = [SimpleNamespace(mountpoint=path, fstype=it) for path, it in mounts.items()]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: table)
    monkeypatch.setattr(machine.os, "major", lambda device: 0)
    if refused:
        assert refusal(Node.open, tmp_path / "home").code == "network_home"
        assert list((tmp_path / "home").iterdir()) == []
    else:
        Node.open(tmp_path / "home").close()
        assert (tmp_path / "home" / "exchange.db").exists()


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    assert refusal(Node.open, tmp_path / "file" / "home").code == "unusable_home"


@posix_only
def test_the_home_and_its_backups_are_their_owners_alone(tmp_path, hub):
    mask = os.umask(0)
    try:
        (tmp_path / "shop").mkdir()
        with RealNode(tmp_path / "shop") as node:
            node.join(hub).start()
            backup.make(node.node, tmp_path / "saved.db")
            paths = [
                node.path,
                *node.path.iterdir(),
                *node.path.glob("logs/*"),
                tmp_path / "saved.db",
            ]
            assert [path.name for path in paths if stat.S_IMODE(path.stat().st_mode) & 0o077] == []
    finally:
        os.umask(mask)


def test_logs_rotate_within_a_bound(tmp_path):
    script = """
import logging, sys
from operator_app.host import home, logs
logs.FILE_BYTES = 10_000
logs.log_to(home.Home.at(sys.argv[1]), "engine")
with logs.stderr_into_log():
    for number in range(5000):
        print("line", number, file=sys.stderr)
"""
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)
    files = list((tmp_path / "logs").iterdir())
    assert len(files) == logs.OLD_FILES + 1
    assert max(file.stat().st_size for file in files) <= 10_000
    assert (tmp_path / "logs" / "engine.log").read_text().endswith("4999\n")
