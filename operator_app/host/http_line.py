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
from typing import Any, cast

from requests import PreparedRequest
from requests.adapters import HTTPAdapter
from urllib3 import BaseHTTPResponse, HTTPConnectionPool, Retry, Timeout

CONNECT_SECONDS = 10.0
WATCH_SECONDS = 0.2  # how late a deadline may be noticed
_NO_RETRIES = Retry(False)


class Line:
    """requests sets the way up once, and calls then go straight to its connection pool.

    A session would do that again for every call, which costs more than the call itself.
    """

    def __init__(
        self, address: str, proxies: dict[str, str], tls: Callable[[], ssl.SSLContext]
    ) -> None:
        self.ends_at = 0.0
        self.was_cut = False
        self._address = address
        self._proxies = proxies
        self._tls = tls
        self._pool: HTTPConnectionPool | None = None
        self._prefix = ""  # of a target: a proxy needs the whole address
        self._reply: BaseHTTPResponse | None = None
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
        self._drop_reply()
        if self.was_cut:
            self.close()

    def call(
        self, method: str, target: str, headers: dict[str, str], body: bytes | None, seconds: float
    ) -> BaseHTTPResponse:
        """Returns once the reply's headers are read."""
        self._drop_reply()
        self._pool = self._pool or self._open()
        self._reply = self._pool.urlopen(
            method,
            self._prefix + target,
            body,
            headers,
            retries=_NO_RETRIES,
            redirect=False,
            assert_same_host=False,
            timeout=Timeout(connect=seconds, read=seconds),
            preload_content=False,
        )
        return self._reply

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

    def _drop_reply(self) -> None:
        """A reply that was not read to its end takes its connection with it."""
        if self._reply is not None:
            self._reply.close()
            self._reply.release_conn()
            self._reply = None

    def _open(self) -> HTTPConnectionPool:
        adapter = HTTPAdapter(pool_maxsize=1)
        root = PreparedRequest()
        root.prepare_url(self._address, None)
        pool: Any = adapter.get_connection_with_tls_context(root, True, self._proxies)
        pool.ConnectionCls = self._cuttable(pool.ConnectionCls)
        if pool.scheme == "https":
            pool.conn_kw["ssl_context"] = self._tls()
        self._prefix = adapter.request_url(root, self._proxies).removesuffix("/")
        return cast(HTTPConnectionPool, pool)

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
