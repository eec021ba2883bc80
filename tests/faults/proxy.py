"""A bad line to the hub: it loses requests, and loses, delays and cuts off replies."""

import random
import socket
import socketserver
import threading
import time
from collections import Counter
from contextlib import suppress


class _Line(socketserver.BaseRequestHandler):
    def handle(self):
        with suppress(OSError), socket.create_connection(self.server.target) as hub:
            for end in (hub, self.request):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            requests = threading.Thread(
                target=self.pump, args=(self.request, hub, ["lost request"])
            )
            requests.start()
            self.pump(hub, self.request, ["lost reply", "late reply", "cut-off reply"])
            requests.join()

    def pump(self, source, sink, mishaps):
        with suppress(OSError):
            while data := source.recv(2**20):
                mishap = self.server.draw(mishaps) if data.startswith(_STARTS) else None
                if mishap == "late reply":
                    time.sleep(self.server.lateness)
                elif mishap:
                    sink.sendall(data[: len(data) // 2] if mishap == "cut-off reply" else b"")
                    break
                sink.sendall(data)
        for end in (source, sink):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)


_STARTS = (b"HTTP/", b"GET ", b"POST ")


class BadLine(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, port, seed, share, lateness):
        super().__init__(("127.0.0.1", 0), _Line)
        self.target = ("127.0.0.1", port)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.share = share
        self.lateness = lateness
        self.met = Counter()
        self._random = random.Random(seed)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def draw(self, mishaps):
        if self._random.random() >= self.share:
            return None
        self.met[mishap := self._random.choice(mishaps)] += 1
        return mishap

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
