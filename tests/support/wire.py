"""A bare HTTP server for tests, which can also answer as no decent server would."""

import json
import socket
import socketserver
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import parse_qsl


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict  # names in lower case
    body: bytes


@dataclass
class Answer:
    status: int
    body: bytes = b""
    headers: dict = field(default_factory=dict)

    @classmethod
    def of_json(cls, value, status=200):
        return cls(status, json.dumps(value).encode(), {"Content-Type": "application/json"})

    def __bytes__(self):
        headers = {"Content-Length": len(self.body)} | self.headers
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        return f"HTTP/1.1 {self.status} Status\r\n{lines}\r\n".encode() + self.body


class _Connection(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        self.server.connections.append(self.connection)
        with suppress(OSError):
            while request := self.read_request():
                answer = self.server.answer(request)
                if not isinstance(answer, Answer):
                    self.wfile.writelines(answer)
                    return
                self.wfile.write(bytes(answer))

    def read_request(self):
        if not (line := self.rfile.readline()):
            return None
        method, target, _ = line.decode().split()
        headers = {}
        while header := self.rfile.readline().strip():
            name, _, value = header.decode().partition(":")
            headers[name.lower()] = value.strip()
        size = int(headers.get("content-length", 0))
        if len(body := self.rfile.read(size)) < size:
            return None
        path, _, query = target.partition("?")
        return Request(method, path, dict(parse_qsl(query)), headers, body)


class WireServer(socketserver.ThreadingTCPServer):
    """`answer(request)` gives an Answer, or chunks of raw bytes after which it hangs up."""

    daemon_threads = True
    allow_reuse_address = True
    request_queue_size = 128

    def __init__(self, answer, port=0):
        super().__init__(("127.0.0.1", port), _Connection)
        self.answer = answer
        self.connections = []
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def server_close(self):
        self.shutdown()
        super().server_close()
        for connection in self.connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


class _SocksConnection(_Connection):
    def handle(self):
        read = self.rfile.read
        read(read(2)[1])  # the ways to log in
        self.wfile.write(b"\5\0")
        assert read(4) == b"\5\1\0\3"  # connect to a host, given by name
        self.server.asked_for.append((read(read(1)[0]), int.from_bytes(read(2))))
        self.wfile.write(b"\5\0\0\1" + bytes(6))
        super().handle()


class SocksProxy(WireServer):
    """Speaks SOCKS 5, and then answers for every host itself."""

    def __init__(self, answer):
        super().__init__(answer)
        self.RequestHandlerClass = _SocksConnection
        self.asked_for = []


def closed_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
