"""The one HTTP server: a Flask application on cheroot, in threads of its own."""

import logging
import select
import socket
import ssl
import sys
import threading
from pathlib import Path
from typing import Any, Self

import flask
from cheroot import server, wsgi
from cheroot.ssl.builtin import BuiltinSSLAdapter
from werkzeug.exceptions import HTTPException

from operator_app.core.causes.http import BAD_SERVER_CERTIFICATE, CANNOT_LISTEN

LOOPBACK = "127.0.0.1"
HEADER_BYTES = 2**16
SILENCE_SECONDS = 120  # after which a client's connection is closed
LINGER_SECONDS = 0.1
STOP_SECONDS = 2
CHUNK_BYTES = 2**18

_CONNECTION = "operator_app.connection"
_log = logging.getLogger(__name__)


def client_has_left() -> bool:
    """Within a request whose body has been read: whether its client has hung up."""
    connection: _Connection = flask.request.environ[_CONNECTION]
    return connection.is_readable(0)


class HttpServer:
    """Listens from `start` to `stop`, or as a context manager. Port 0 takes a free one."""

    def __init__(
        self,
        app: flask.Flask,
        host: str = LOOPBACK,
        port: int = 0,
        *,
        max_body: int,
        threads: int = 8,
        certificate: Path | None = None,
        key: Path | None = None,  # unless it is in the certificate's file
    ) -> None:
        app.config["MAX_CONTENT_LENGTH"] = max_body
        app.register_error_handler(HTTPException, _as_plain_text)
        self._host, self.port = host, port
        self._server = _Server((host, port), app, threads, "exchange-operator")
        self._server.gateway = _Gateway
        self._server.max_request_body_size = max_body
        self._server.max_request_header_size = HEADER_BYTES
        self._server.request_queue_size = socket.SOMAXCONN
        self._server.timeout = SILENCE_SECONDS
        self._server.shutdown_timeout = STOP_SECONDS
        if certificate:
            try:
                self._server.ssl_adapter = _Tls(
                    str(certificate), str(key or certificate), private_key_password=""
                )
            except OSError as error:
                raise BAD_SERVER_CERTIFICATE(file=certificate, reason=error.strerror) from None
        self._thread = threading.Thread(target=self._server.serve, name="http-server", daemon=True)

    @property
    def url(self) -> str:
        host = f"[{self._host}]" if ":" in self._host else self._host
        return f"{'https' if self._server.ssl_adapter else 'http'}://{host}:{self.port}"

    def start(self) -> None:
        """Returns once it listens, or raises Trouble."""
        try:
            self._server.prepare()
        except (OSError, ValueError) as error:
            reason = str(error).rpartition("] ")[2].removesuffix(")")
            raise CANNOT_LISTEN(host=self._host, port=self.port, reason=reason) from None
        self.port = int(self._server.bind_addr[1])
        self._thread.start()

    def stop(self) -> None:
        """Lets running requests finish. Safe to call twice, or without `start`."""
        self._server.stop()
        if self._thread.is_alive():
            self._thread.join()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()


def _as_plain_text(error: HTTPException) -> flask.Response:
    return flask.Response(error.description, error.code, error.get_headers(), mimetype="text/plain")


class _Tls(BuiltinSSLAdapter):
    def wrap(self, sock: socket.socket) -> tuple[ssl.SSLSocket, dict[str, str]]:
        """Leaves the handshake to a worker: here, one silent client would hold up all others."""
        wrapped = self.context.wrap_socket(sock, server_side=True, do_handshake_on_connect=False)
        return wrapped, {"wsgi.url_scheme": "https"}


class _Connection(server.HTTPConnection):
    def communicate(self) -> bool:
        """Stays with a busy client: a connection handed back waits up to 50 ms on Windows."""
        while self.rfile.has_data() or self.is_readable(LINGER_SECONDS):
            if not (self._shake_hands() and super().communicate()):  # type: ignore[no-untyped-call]
                return False
            if self.server.requests.qsize or not self.server.ready:
                break
        return True

    def is_readable(self, seconds: float) -> bool:
        if isinstance(self.socket, ssl.SSLSocket) and self.socket.pending():
            return True
        if not hasattr(select, "poll"):  # Windows, where `select` takes any descriptor
            return bool(select.select([self.socket], [], [], seconds)[0])
        poll = select.poll()
        poll.register(self.socket, select.POLLIN)
        return bool(poll.poll(seconds * 1000))

    def _shake_hands(self) -> bool:
        if isinstance(self.socket, ssl.SSLSocket) and self.socket.version() is None:
            try:
                self.socket.do_handshake()
            except OSError as error:
                _log.info("No TLS with %s: %s", self.remote_addr, error)
                return False
        return True


class _Gateway(wsgi.Gateway_10):
    def get_environ(self) -> Any:
        environ: Any = super().get_environ()  # type: ignore[no-untyped-call]
        environ[_CONNECTION] = self.req.conn
        return environ

    def start_response(self, status: str, headers: Any, exc_info: Any = None) -> Any:
        """Disposes of a body left unread, which cheroot would take into memory whole."""
        if self.req.chunked_read:
            self.req.close_connection |= not self.req.rfile.closed
        else:
            while self.req.rfile.read(CHUNK_BYTES):
                pass
        return super().start_response(status, headers, exc_info)


class _Server(wsgi.Server):
    ConnectionClass = _Connection
    keep_alive_conn_limit = 500  # Windows can watch 512 sockets
    expiration_interval = 0.2  # also how long `stop` takes to be noticed

    @staticmethod
    def bind_socket(socket_: socket.socket, bind_addr: Any) -> socket.socket:
        socket_.bind(bind_addr)
        if sys.platform != "win32":  # so that a port chosen by the system can be taken again
            socket_.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        return socket_

    def error_log(self, msg: str = "", level: int = logging.INFO, traceback: bool = False) -> None:
        _log.log(level, "%s", msg, exc_info=traceback)
