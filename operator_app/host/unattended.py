"""Has the operating system run a home's engine from boot, with nobody logged in.

The job runs under the operator's own account, so that it has the same home and keyring.
"""

import os
import subprocess
import sys
from abc import ABC, abstractmethod
from html import escape
from pathlib import Path

import platformdirs

from operator_app.core import codec
from operator_app.core.causes.home import NO_BOOT_JOB, TASK_REFUSED
from operator_app.host.home import Home
from operator_app.host.program import own_command

COMMAND_TIMEOUT = 30.0

_UNIT = """\
[Unit]
Description=Exchange Operator's engine

[Service]
ExecStart={command}
# Before anyone logs in the keyring is locked; secrets can be given here instead.
EnvironmentFile=-%E/exchange-operator.env
Restart=on-failure
RestartSec=2
# 2: the home needs the operator.
RestartPreventExitStatus=2
KillMode=mixed
TimeoutStopSec=30

[Install]
WantedBy=default.target
"""

_TASK = """\
<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers><BootTrigger/></Triggers>
  <Principals>
    <Principal id="Operator"><UserId>{account}</UserId><LogonType>Password</LogonType></Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>5</Priority>
  </Settings>
  <Actions Context="Operator">
    <Exec><Command>{program}</Command><Arguments>{arguments}</Arguments></Exec>
  </Actions>
</Task>
"""


class BootJob(ABC):
    """One home's job. Every method but `is_on` raises Trouble with the system's reason."""

    def __init__(self, home: Home) -> None:
        self.home = home
        self.name = f"exchange-operator-{codec.digest(bytes(home.path)).hex()[:12]}"
        self.command = [*own_command(), "--home", str(home.path), "run", "--keep-alive"]

    @abstractmethod
    def is_on(self) -> bool: ...

    @abstractmethod
    def add(self) -> None: ...

    @abstractmethod
    def remove(self) -> None:
        """An engine that is running goes on."""

    @abstractmethod
    def start(self) -> None: ...


def boot_job(home: Home) -> BootJob:
    return ScheduledTask(home) if sys.platform == "win32" else SystemdUnit(home)


class SystemdUnit(BootJob):
    """A unit of the user's own systemd, which "lingering" starts at boot."""

    @property
    def file(self) -> Path:
        return platformdirs.user_config_path("systemd") / "user" / f"{self.name}.service"

    def is_on(self) -> bool:
        return os.access(self.file.parent / "default.target.wants" / self.file.name, os.F_OK)

    def add(self) -> None:
        _run("systemctl", "--user", "daemon-reload")  # fails, before any change, without systemd
        _run("loginctl", "enable-linger")
        _write(self.file, _UNIT.format(command=" ".join(map(_quoted, self.command))).encode())
        _run("systemctl", "--user", "enable", self.file.name)

    def remove(self) -> None:
        _run("systemctl", "--user", "disable", self.file.name)
        self.file.unlink(missing_ok=True)

    def start(self) -> None:
        _run("systemctl", "--user", "start", self.file.name)


class ScheduledTask(BootJob):
    """A task that logs on with the account's password: only so can it read Credential Manager."""

    @property
    def file(self) -> Path:
        return self.home.path / f"{self.name}.xml"

    def is_on(self) -> bool:
        return self.file.exists() and _call("schtasks", "/Query", "/TN", self.name).returncode == 0

    def add(self) -> None:
        account = rf"{os.environ['USERDOMAIN']}\{os.environ['USERNAME']}"
        _write(self.file, self.definition(account))
        # With "*", schtasks asks for the password itself, and this program never sees it.
        self._change("/Create", "/XML", str(self.file), "/RU", account, "/RP", "*")

    def remove(self) -> None:
        self._change("/Delete")
        self.file.unlink(missing_ok=True)

    def start(self) -> None:
        _run("schtasks", "/Run", "/TN", self.name)

    def definition(self, account: str) -> bytes:
        program, arguments = self.command[0], subprocess.list2cmdline(self.command[1:])
        return _TASK.format(
            account=escape(account), program=escape(program), arguments=escape(arguments)
        ).encode("utf-16")

    def _change(self, *arguments: str) -> None:
        if not _run_as_administrator("schtasks.exe", *arguments, "/TN", self.name, "/F"):
            raise TASK_REFUSED()


def _quoted(word: str) -> str:
    """As one argument in a unit's command line."""
    escapes = {"\\": r"\\", '"': r"\"", "\n": r"\n", "%": "%%", "$": "$$"}
    return '"' + "".join(escapes.get(each, each) for each in word) + '"'


def _write(file: Path, content: bytes) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
    except OSError as error:
        raise NO_BOOT_JOB(reason=error) from None


def _run(*command: str) -> None:
    if (ended := _call(*command)).returncode:
        raise NO_BOOT_JOB(reason=f"{command[0]}: {ended.stderr.strip()}")


def _call(*command: str) -> "subprocess.CompletedProcess[str]":
    try:
        return subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=COMMAND_TIMEOUT,
            encoding="oem" if sys.platform == "win32" else None,
            errors="replace",
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return subprocess.CompletedProcess(command, 1, "", str(error))


def _run_as_administrator(program: str, *arguments: str) -> bool:
    """Windows asks for consent, and gives the program a console. Says whether it succeeded."""
    script = (
        "exit (Start-Process $env:PROGRAM $env:ARGUMENTS -Verb RunAs -Wait -PassThru "
        "-ErrorAction Stop).ExitCode"
    )
    system = Path(os.environ["SYSTEMROOT"], "System32")
    # In variables, a path needs no quoting for PowerShell.
    variables = {"PROGRAM": str(system / program), "ARGUMENTS": subprocess.list2cmdline(arguments)}
    try:
        return not subprocess.call(
            [system / "WindowsPowerShell/v1.0/powershell.exe", "-NoProfile", "-Command", script],
            env=os.environ | variables,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError as error:
        raise NO_BOOT_JOB(reason=error) from None
