"""A stand-in for the `systemctl --user` and `loginctl` commands. As a script, it is both."""

import os
import shlex
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest


@pytest.fixture
def systemd(tmp_path, monkeypatch):
    """Gives the folder of its state. With a file `absent` there, no systemd answers."""
    if sys.platform != "linux":
        pytest.skip("systemd is for Linux")
    folder = tmp_path / "systemd"
    folder.mkdir()
    for name in ("systemctl", "loginctl"):
        call = shlex.join([sys.executable, __file__, str(folder)])
        (folder / name).write_text(f'#!/bin/sh\nexec {call} "$@"\n')
        (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    yield folder
    for started in folder.glob("*.pid"):
        with suppress(psutil.NoSuchProcess):
            job = psutil.Process(int(started.stem))
            for process in (job, *job.children()):
                process.kill()


def _obey(folder, *words):
    if (folder / "absent").exists():
        sys.exit("Failed to connect to bus: No medium found")
    units = Path(os.environ["XDG_CONFIG_HOME"], "systemd", "user")
    wanted = units / "default.target.wants"
    match words:
        case ("enable-linger",):
            (folder / "lingers").touch()
        case ("--user", "daemon-reload"):
            pass
        case ("--user", "enable", name):
            wanted.mkdir(exist_ok=True)
            (wanted / name).symlink_to(units / name)
        case ("--user", "disable", name):
            (wanted / name).unlink()
        case ("--user", "start", name):
            line = (units / name).read_text().partition("ExecStart=")[2].partition("\n")[0]
            command = shlex.split(line.replace("%%", "%").replace("$$", "$"))
            job = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            (folder / f"{job.pid}.pid").touch()
        case _:
            sys.exit(f"Unknown command {words}")


if __name__ == "__main__":
    _obey(Path(sys.argv[1]), *sys.argv[2:])
