"""The owner-only local socket on which a running engine takes orders, from the caller's side."""

import os
import socket
import sys
import threading
from contextlib import suppress
from io import RawIOBase
from pathlib import Path
from typing import Literal, cast

import msgspec
from msgspec import Struct

from operator_app.core.problems import Problem
from operator_app.host.home import Home

REPLY_TIMEOUT = 2.0


class Order(Struct, omit_defaults=True):
    do: Literal["wake", "ring", "run_now", "secret", "stop", "force", "report"]
    name: str = ""
    value: str | None = None


class Report(Struct):
    pid: int
    stopping: bool = False
    problem: Problem | None = None  # one that the engine cannot write to the database


class Address(Struct):
    pid: int
    socket: str
    home: str


def address_file(home: Home) -> Path:
    return home.path / "engine.json"


def read_address(home: Home) -> Address | None:
    """Where the last engine listened. It may be dead. A copy of a home has its original's file."""
    try:
        address = msgspec.json.decode(address_file(home).read_bytes(), type=Address)
        return address if home.path.samefile(address.home) else None
    except (OSError, msgspec.DecodeError):
        return None


class EngineLink:
    """Each order returns whether an engine was there to take it. Any thread may use the link."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._address_file = str(address_file(home))
        self._mutex = threading.Lock()
        self._line: tuple[Address, RawIOBase] | None = None

    def wake(self) -> bool:
        """The settings or the queues were changed."""
        return self.order(Order("wake"))

    def order(self, order: Order) -> bool:
        with self._mutex:
            return self._send(order)

    def report(self) -> Report | None:
        """None if no engine runs."""
        with self._mutex:
            if not self._send(Order("report")) or self._line is None:
                return None
            address, stream = self._line
            try:
                if answer := stream.readline():
                    return msgspec.json.decode(answer, type=Report)
            except TimeoutError:
                self.close()
                return Report(address.pid)  # it lives, but is too busy to answer
            except OSError:
                pass
            self.close()
            return None

    def close(self) -> None:
        if self._line:
            with suppress(OSError):
                self._line[1].close()
            self._line = None

    def _send(self, order: Order) -> bool:
        for _ in range(2):  # the line may still lead to an engine that has ended since
            try:
                self._line = self._line or self._connect()
                if self._line is None:
                    return False
                self._line[1].write(msgspec.json.encode(order) + b"\n")
                return True
            except OSError:
                self.close()
        return False

    def _connect(self) -> tuple[Address, RawIOBase] | None:
        address = os.access(self._address_file, os.F_OK) and read_address(self._home)
        if not address:
            return None
        if sys.platform == "win32":
            return address, Path(address.socket).open("r+b", buffering=0)
        if Path(address.socket).stat().st_uid != Path(self._address_file).stat().st_uid:
            return None  # someone else has taken a dead engine's place
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(REPLY_TIMEOUT)
            connection.connect(address.socket)
            return address, cast(RawIOBase, connection.makefile("rwb", buffering=0))
