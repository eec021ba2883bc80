import socket
import sys
import tempfile
import tracemalloc
from contextlib import closing

import pytest
import requests
import trustme
from aiohttp import web

from operator_app.core.clock import Clock
from operator_app.core.problems import Trouble
from operator_app.host import login_limiter
from operator_app.host.http_client import HttpClient
from operator_app.host.http_server import HttpServer, receive_body, send_body


def echo_server(max_body=1000, **options):
    async def echo(request):
        async with receive_body(request, max_body, tempfile.gettempdir()) as (file, _):
            return await send_body(request, file, {})

    app = web.Application()
    app.router.add_post("/", echo)
    return HttpServer(app, **options)


def post(url, body=b"hello", **options):
    """The echo, or the code of the problem."""
    with closing(HttpClient(url, **options)) as client:
        try:
            return client.request("POST", body=body, seconds=20).body
        except Trouble as trouble:
            return trouble.problem.code


@pytest.fixture
def issue(tmp_path):
    """Writes a company's CA certificate, and issues a server's from it."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")

    def certificate(host):
        pem = authority.issue_cert(host).private_key_and_cert_chain_pem
        pem.write_to_path(tmp_path / "server.pem")
        return tmp_path / "server.pem"

    return certificate


def test_a_certificate_is_trusted_only_through_its_authority(issue, tmp_path):
    with echo_server(certificate=issue("127.0.0.1")) as server:
        assert post(server.url) == "untrusted_certificate"
        assert post(server.url, ca_file=tmp_path / "missing.pem") == "bad_ca_file"
        assert post(server.url, ca_file=tmp_path / "ca.pem") == b"hello"


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the system's store is no file")
def test_an_authority_in_the_systems_store_needs_no_setting(issue, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))

    with echo_server(certificate=issue("127.0.0.1")) as server:
        assert post(server.url) == b"hello"


def test_a_certificate_for_another_host_is_refused(issue, tmp_path):
    with echo_server(certificate=issue("hub.invalid")) as server:
        assert post(server.url, ca_file=tmp_path / "ca.pem") == "untrusted_certificate"


def test_a_client_that_stalls_its_handshake_holds_up_no_other(issue, tmp_path):
    with (
        echo_server(certificate=issue("127.0.0.1")) as server,
        socket.create_connection(("127.0.0.1", server.port)) as stalled,
    ):
        stalled.sendall(b"\x16")
        assert post(server.url, ca_file=tmp_path / "ca.pem") == b"hello"


def test_https_to_a_plain_server_is_explained():
    with echo_server() as server:
        assert post(server.url.replace("http:", "https:")) == "no_tls"


def test_a_taken_port_and_a_bad_certificate_are_explained(tmp_path):
    with echo_server() as server, pytest.raises(Trouble, match=f"Port {server.port} on 127.0.0.1"):
        echo_server(port=server.port).start()
    (tmp_path / "empty.pem").touch()
    with pytest.raises(Trouble, match=r"empty\.pem or its key cannot be used"):
        echo_server(certificate=tmp_path / "empty.pem")


def test_a_body_past_the_limit_is_refused_and_never_cut_short():
    with echo_server() as server:
        assert post(server.url, bytes(1000)) == bytes(1000)
        assert post(server.url, bytes(1001)) == "server_refused"
        chunked = requests.post(server.url, data=iter([bytes(1000), b"x"]), proxies={"http": ""})
        assert chunked.status_code in (400, 413)


def test_a_malformed_request_is_refused_and_not_logged(caplog):
    with echo_server() as server, socket.create_connection(("127.0.0.1", server.port)) as client:
        client.sendall(b"POST /s3cr3t?\0 HTTP/1.1\r\nHost: x\r\n\r\n")

        assert b" 400 " in client.recv(100)
    assert "s3cr3t" not in caplog.text


def test_a_body_that_is_not_read_is_not_held_in_memory():
    body = bytes(2**24)
    with echo_server(max_body=len(body)) as server:
        tracemalloc.start()
        outcome = post(f"{server.url}/nowhere", body)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()

    assert outcome == "not_found"
    assert peak < len(body) / 2


class SetClock(Clock):
    seconds = 0.0

    def steady(self):
        return self.seconds


def test_failed_logins_lock_one_name_at_one_address_for_a_while():
    clock = SetClock()
    limiter = login_limiter.LoginLimiter(clock)
    for _ in range(login_limiter.FAILURES_A_NAME):
        assert not limiter.attempt("here", "shop", lambda: False)

    with pytest.raises(login_limiter.TooManyLogins):
        limiter.attempt("here", "shop", lambda: True)
    assert limiter.attempt("here", "office", lambda: True)
    assert limiter.attempt("there", "shop", lambda: True)
    clock.seconds += login_limiter.WINDOW_SECONDS
    assert limiter.attempt("here", "shop", lambda: True)


def test_changing_the_name_does_not_escape_the_limit():
    limiter = login_limiter.LoginLimiter(SetClock())
    for number in range(login_limiter.FAILURES_AN_ADDRESS):
        limiter.attempt("here", str(number), lambda: False)

    with pytest.raises(login_limiter.TooManyLogins):
        limiter.attempt("here", "another", lambda: False)
