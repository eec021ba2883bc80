"""One thread's connection to a server, which another thread can cut at any moment.

In requests a timeout is per read, and closing a session ends no call. Shutting the socket does.
"""

import socket
import ssl
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from functools import cache
from typing import Any

from requests import PreparedRequest, Response
from requests.adapters import HTTPAdapter
from urllib3 import BaseHTTPResponse, HTTPConnectionPool

CONNECT_SECONDS = 10.0
WATCH_SECONDS = 0.2  # how late a deadline may be noticed


class Line(HTTPAdapter):
    """A session's transport alone: it follows no redirect and reads neither .netrc nor cookies."""

    def __init__(self, proxies: dict[str, str], tls: Callable[[], ssl.SSLContext]) -> None:
        super().__init__(pool_maxsize=1)
        self.ends_at = 0.0
        self.was_cut = False
        self._proxies = proxies
        self._tls = tls
        self._pool: HTTPConnectionPool | None = None
        self._socket: socket.socket | None = None
        self._connecting: Future[None] = Future()

    @property
    def could_not_connect(self) -> bool:
        return self._connecting.done() and self._connecting.exception() is not None

    def begin(self, seconds: float) -> None:
        """Starts a call, which is cut unless `end` comes in time."""
        self.was_cut = False
        self.ends_at = time.monotonic() + seconds
        _watchdog().watch(self)

    def end(self) -> None:
        _watchdog().forget(self)

    def call(self, request: PreparedRequest, seconds: float) -> BaseHTTPResponse:
        timeout = (seconds, seconds)
        reply: BaseHTTPResponse = self.send(request, True, timeout, proxies=self._proxies).raw
        return reply

    def cut(self) -> None:
        self.was_cut = True
        with suppress(InvalidStateError):
            self._connecting.set_exception(ConnectionAbortedError())
        if (connection := self._socket) is not None:
            with suppress(OSError):
                socket.socket.shutdown(connection, socket.SHUT_RDWR)  # beneath TLS
                if sys.platform == "win32":  # there, only closing wakes a waiting reader
                    socket.close(connection.detach())

    def close(self) -> None:
        if self._pool:
            self._pool.close()
        self._pool = None
        super().close()

    def get_connection_with_tls_context(self, *args: Any, **kwargs: Any) -> HTTPConnectionPool:
        if self._pool is None:  # a line leads to one server, so one look-up is enough
            pool: Any = super().get_connection_with_tls_context(*args, **kwargs)
            pool.ConnectionCls = self._cuttable(pool.ConnectionCls)
            if pool.scheme == "https":
                pool.conn_kw["ssl_context"] = self._tls()
            self._pool = pool
        assert self._pool
        return self._pool

    def cert_verify(self, *args: Any, **kwargs: Any) -> None:
        """Left to the TLS context; requests would add its own bundle of certificates."""

    def build_response(self, req: PreparedRequest, resp: Any) -> Response:
        response = Response.__new__(Response)  # a whole one costs a cookie jar for every call
        response.raw = resp
        return response

    def _cuttable(self, base: Any) -> type:
        line = self

        class Connection(base):  # type: ignore[misc]
            def connect(self) -> None:
                line._connect(self, super().connect)

        return Connection

    def _connect(self, connection: Any, connect: Callable[[], None]) -> None:
        """Connects in a thread that can be left behind: nothing ends a name look-up."""
        connecting = self._connecting = Future()
        seconds = connection.timeout

        def run() -> None:
            try:
                connection.timeout = min(seconds, CONNECT_SECONDS)
                connect()
                connection.timeout = seconds
                connection.sock.settimeout(seconds)
                connecting.set_result(None)
            except Exception as error:
                connection.close()
                with suppress(InvalidStateError):
                    connecting.set_exception(error)

        if not self.was_cut:
            threading.Thread(target=run, name="http-connect", daemon=True).start()
            connecting.result()
            self._socket = connection.sock
        if self.was_cut:
            raise ConnectionAbortedError


class _Watchdog:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._lines: set[Line] = set()
        self._busy = threading.Event()
        threading.Thread(target=self._run, name="http-deadlines", daemon=True).start()

    def watch(self, line: Line) -> None:
        with self._lock:
            self._lines.add(line)
            if not self._busy.is_set():
                self._busy.set()

    def forget(self, line: Line) -> None:
        with self._lock:
            self._lines.discard(line)

    def _run(self) -> None:
        while self._busy.wait():
            time.sleep(WATCH_SECONDS)
            with self._lock:
                for line in self._lines:
                    if line.ends_at <= time.monotonic():
                        line.cut()
                if not self._lines:
                    self._busy.clear()


_the_watchdog = cache(_Watchdog)
_starting = threading.Lock()


def _watchdog() -> _Watchdog:
    with _starting:
        return _the_watchdog()
