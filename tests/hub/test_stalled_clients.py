"""Clients that stall, or that send or ask for much, hold up no others at the hub."""

import socket
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
import trustme

from operator_app.core import envelope, limits
from operator_app.host import http_server
from operator_app.operations import hub as operations
from tests.support.channels import outgoing
from tests.support.hub_client import Client
from tests.support.hubs import HubLink
from tests.support.waiting import until

MB = 2**20


@pytest.fixture
def stall():
    """Connects to a server, sends the start of something, and falls silent."""
    with ExitStack() as stack:

        def connect(url, start):
            connection = stack.enter_context(socket.socket())
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            connection.settimeout(20)
            connection.connect(("127.0.0.1", int(url.rpartition(":")[2])))
            connection.sendall(start)
            return connection

        yield connect


@pytest.fixture
def trace_memory():
    yield tracemalloc.start
    tracemalloc.stop()


def peak_memory():
    return tracemalloc.get_traced_memory()[1]


def head(client, line, length=0):
    headers = f"Host: hub\r\nAuthorization: Bearer {client.token}\r\nContent-Length: {length}"
    return f"{line} HTTP/1.1\r\n{headers}\r\n\r\n".encode()


def is_closed(connection):
    """Whether the server ends the connection before the socket's timeout."""
    try:
        while connection.recv(MB):
            pass
    except OSError as error:
        return isinstance(error, ConnectionError)
    return True


@pytest.mark.parametrize("stalls_in", ["nothing", "headers", "refused body", "body", "poll"])
def test_more_stalled_clients_than_the_limit_leave_the_hub_working(
    join, stall, monkeypatch, stalls_in
):
    monkeypatch.setattr(http_server, "CONNECTIONS", 30)
    a, b, c = map(join, "abc")
    start = {
        "nothing": b"",
        "headers": b"POST /send HTTP/1.1\r\nHost: hub\r\n",
        "refused body": b"POST /send HTTP/1.1\r\nHost: hub\r\nContent-Length: 9\r\n\r\n{",
        "body": head(c, "POST /send", 9) + b"{",
        "poll": head(c, "GET /receive?timeout=600"),
    }[stalls_in]
    stalled = [stall(a.url, start) for _ in range(60)]

    a.send("through", recipient="b")

    assert b.drain() == ["through"]
    assert is_closed(stalled[0])


def test_strangers_do_not_push_out_a_waiting_poll(join, stall, monkeypatch):
    monkeypatch.setattr(http_server, "CONNECTIONS", 10)
    a, b = map(join, "ab")
    poll = stall(a.url, head(b, "GET /receive?timeout=600"))
    assert a.drain() == []  # by now the hub has read the poll
    for _ in range(30):
        stall(a.url, b"GET /")

    a.send("awaited")

    assert poll.recv(100).startswith(b"HTTP/1.1 200")


def test_stalled_handshakes_leave_the_hub_working(tmp_path, stall, keep, monkeypatch):
    monkeypatch.setattr(http_server, "CONNECTIONS", 10)
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    pem = authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem
    pem.write_to_path(tmp_path / "hub.pem")
    secrets = {"a": operations.add_client(tmp_path, "a")}

    with operations.serving(tmp_path, certificate=tmp_path / "hub.pem") as url:
        stalled = [stall(url, b"\x16\x03\x01") for _ in range(30)]
        channel = keep(HubLink(tmp_path, url, secrets).channel("a", ca_file="ca.pem"))

        assert channel.send([outgoing()]) == [None]
        assert is_closed(stalled[0])


def test_a_client_that_falls_silent_is_dropped(tmp_path, stall, monkeypatch):
    monkeypatch.setattr(http_server, "SILENCE_SECONDS", 0.5)
    with operations.serving(tmp_path) as url:
        a = Client(url, "a", operations.add_client(tmp_path, "a"))
        starts = (b"", b"POST /send HTTP/1.1\r\n", head(a, "POST /send", 9) + b"{")

        assert all(map(is_closed, [stall(url, start) for start in starts]))


def test_large_bodies_on_their_way_in_take_little_memory(join, stall, trace_memory):
    a, b = map(join, "ab")
    start = head(a, "POST /send", 9 * MB) + bytes(8 * MB)
    trace_memory()

    for _ in range(10):
        stall(a.url, start)
    a.send("through")

    assert b.drain() == ["through"]
    assert peak_memory() < 16 * MB


def test_clients_that_do_not_read_their_large_replies_take_little_memory(join, stall, trace_memory):
    a, b, c = map(join, "abc")
    a.send("large", recipient="b", data="x" * 12 * MB)
    trace_memory()

    for _ in range(8):
        assert stall(a.url, head(b, "GET /receive")).recv(12) == b"HTTP/1.1 200"
    a.send("through", recipient="c")

    assert c.drain() == ["through"]
    until(lambda: tracemalloc.get_traced_memory()[0] < 12 * MB)
    assert b.receive(receiver="")[0] == ["large"]


def test_large_messages_that_come_at_once_are_loaded_one_at_a_time(join, trace_memory):
    a = join("a")
    body = outgoing(data="x" * (limits.GROUP_BYTES + MB)).body
    trace_memory()

    with ThreadPoolExecutor(12) as pool:
        statuses = set(pool.map(lambda _: a.post(body).status_code, range(12)))

    assert statuses == {204}
    assert peak_memory() < 6 * len(body)


def test_a_batch_of_countless_small_items_is_refused_in_little_memory(join, trace_memory):
    a = join("a")
    body = b"[%b0]" % (b"0," * 2 * MB)
    trace_memory()

    assert a.post(body, envelope.BATCH_MEDIA_TYPE).status_code == 413
    assert peak_memory() < 3 * len(body)
