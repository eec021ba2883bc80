import base64
import gzip
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from email.utils import formatdate

import pytest

from operator_app.core.problems import Kind, Trouble
from operator_app.host import http_session
from operator_app.host.http_client import HttpClient
from operator_app.host.http_logins import BasicLogin, BearerLogin, KeyLogin, basic
from tests.support.wire import Answer, SocksProxy, WireServer, closed_port

AUTHORIZED = {"Authorization": basic("Обмен", "очень секретно")}


@pytest.fixture
def serve():
    """Gives a client of a server that answers as told, and the requests that reach it."""
    with ExitStack() as stack:

        def start(answer, path="", **options):
            seen = []

            def record(request):
                seen.append(request)
                return answer(request) if callable(answer) else answer

            server = stack.enter_context(WireServer(record))
            return stack.enter_context(closing(HttpClient(server.url + path, **options))), seen

        yield start


def problem_of(call, *args, **options):
    with pytest.raises(Trouble) as caught:
        call(*args, **options)
    return caught.value.problem


def test_path_and_parameters_continue_the_address(serve):
    client, seen = serve(Answer(200, "да".encode()), "/база/?tenant=1")

    reply = client.request("GET", "/Товары(1)", params={"$filter": "a eq 'б&в'"})

    assert reply.body.decode() == "да"
    assert seen[0].path == "/%D0%B1%D0%B0%D0%B7%D0%B0/%D0%A2%D0%BE%D0%B2%D0%B0%D1%80%D1%8B(1)"
    assert seen[0].query == {"tenant": "1", "$filter": "a eq 'б&в'"}


def test_basic_is_utf8_and_netrc_does_not_replace_it(serve, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login other password other")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    client, seen = serve(Answer(200))

    client.request("GET", headers=AUTHORIZED)

    sent = base64.b64decode(seen[0].headers["authorization"].removeprefix("Basic "))
    assert sent.decode() == "Обмен:очень секретно"


@pytest.mark.parametrize(
    ("status", "kind"),
    [
        *((status, Kind.OUTAGE) for status in (301, 401, 403, 404, 408, 429, 502, 503, 504)),
        *((status, Kind.REFUSAL) for status in (400, 409, 413, 422)),
        *((status, Kind.FAULT) for status in (206, 500)),
    ],
)
def test_a_status_that_was_not_asked_for_is_trouble_of_its_kind(serve, status, kind):
    client, _ = serve(Answer(status, "Нет такой цены".encode()))

    problem = problem_of(client.request, "POST", body=b"{}")

    assert problem.kind is kind
    assert client.address in problem.title()
    assert kind is Kind.OUTAGE or "Нет такой цены" in problem.title()


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_passed_on(serve, as_date):
    value = formatdate(time.time() + 120, usegmt=True) if as_date else "120"
    client, _ = serve(Answer(503, headers={"Retry-After": value}))

    assert problem_of(client.request, "GET").retry_after == pytest.approx(120, abs=10)


@pytest.mark.parametrize("status", [301, 302, 303])
def test_a_post_is_never_turned_into_a_get(serve, status):
    client, seen = serve(Answer(status, headers={"Location": "/login?session=1"}))

    problem = problem_of(client.request, "POST", "send", body=b"{}")

    assert (problem.code, problem.params["target"], len(seen)) == ("redirected", "/login", 1)


def test_a_307_repeats_the_call_on_the_same_server(serve):
    moved = Answer(307, b"moved", {"Location": "/new"})
    client, seen = serve(lambda request: moved if request.path == "/old" else Answer(200))

    assert client.request("POST", "old", body=b"{}", headers=AUTHORIZED).redirected
    assert (seen[1].method, seen[1].body, seen[1].headers) == ("POST", b"{}", seen[0].headers)


def test_a_redirect_to_another_server_or_in_a_circle_is_not_followed(serve):
    other, reached = serve(Answer(200))
    away, _ = serve(Answer(307, headers={"Location": f"{other.address}/"}))
    circle, _ = serve(Answer(307, headers={"Location": "/"}))

    assert problem_of(away.request, "GET", headers=AUTHORIZED).code == "redirected"
    assert problem_of(circle.request, "GET").code == "redirected"
    assert not reached


@pytest.mark.parametrize("length", [b"Content-Length: 100000\r\n", b""])
def test_the_deadline_holds_against_a_reply_that_drips(serve, length):
    def drip(request):
        yield b"HTTP/1.1 200 OK\r\n" + length + b"\r\n"
        while True:
            time.sleep(0.02)
            yield b"."

    client, _ = serve(lambda request: drip(request) if request.path == "/drip" else Answer(200))

    assert problem_of(client.request, "GET", "drip", seconds=0.1).code == "no_reply"
    assert client.request("GET").status == 200


def test_a_reply_that_is_cut_off_is_no_reply(serve):
    client, _ = serve([bytes(Answer(200, b"0123456789"))[:-3]])

    assert problem_of(client.request, "GET").code == "connection_lost"


def test_the_size_limit_counts_unpacked_bytes(serve):
    client, _ = serve(Answer(200, gzip.compress(bytes(2**22)), {"Content-Encoding": "gzip"}))

    assert problem_of(client.request, "GET", max_bytes=2**20).code == "reply_too_large"
    assert client.request("GET").body == bytes(2**22)


def test_a_stream_that_is_left_early_does_not_spoil_the_next_call(serve):
    client, _ = serve(lambda request: Answer(200, request.body * 2**20))

    with client.stream("POST", body=b"a") as reply:
        assert next(reply.chunks).startswith(b"aaa")

    assert client.request("POST", body=b"b").body == b"b" * 2**20


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_interrupt_ends_a_call_to_a_silent_server(scheme):
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as pool:
        client = HttpClient(f"{scheme}://127.0.0.1:{listener.getsockname()[1]}")
        call = pool.submit(problem_of, client.request, "GET", seconds=600)
        with listener.accept()[0] as connection:
            connection.recv(1)
            client.interrupt()

            assert call.result(5).code == "call_interrupted"
        assert problem_of(client.request, "GET").code == "call_interrupted"


def test_each_thread_keeps_one_connection():
    together = threading.Barrier(3)

    def call_twice(_):
        for _ in range(2):
            together.wait()
            client.request("GET")

    with WireServer(lambda request: Answer(200)) as server, ThreadPoolExecutor(3) as pool:
        with closing(HttpClient(server.url)) as client:
            list(pool.map(call_twice, range(3)))
        assert len(server.connections) == 3


def hanging_up_on_the_second_request():
    """As a server does whose idle timeout ends just as a request arrives."""
    answers = iter([Answer(200), [], Answer(200)])
    return lambda request: next(answers)


@pytest.mark.parametrize(("method", "options"), [("GET", {}), ("POST", {"repeatable": True})])
def test_a_repeatable_call_survives_a_kept_connection_that_was_closed(serve, method, options):
    client, seen = serve(hanging_up_on_the_second_request())
    client.request("GET")

    assert client.request(method, **options).status == 200
    assert len(seen) == 3


@pytest.mark.parametrize("method", ["POST", "PATCH"])
def test_any_other_call_is_never_sent_twice(serve, method, monkeypatch):
    monkeypatch.setattr(http_session, "SAFE_IDLE_SECONDS", 60)
    client, seen = serve(hanging_up_on_the_second_request())
    client.request("GET")

    assert problem_of(client.request, method, body=b"{}").code == "connection_lost"
    assert len(seen) == 2


def test_a_call_is_not_repeated_when_a_new_connection_breaks(serve):
    client, seen = serve([])

    assert problem_of(client.request, "GET").code == "connection_lost"
    assert len(seen) == 1


def test_a_post_avoids_a_connection_that_the_server_has_closed_or_may_soon_close(monkeypatch, keep):
    with WireServer(lambda request: Answer(200)) as server:
        client = keep(HttpClient(server.url))
        client.request("POST")
        server.connections[0].shutdown(socket.SHUT_RDWR)
        client.request("POST")
        assert len(server.connections) == 2

        monkeypatch.setattr(http_session, "SAFE_IDLE_SECONDS", -1)
        client.request("GET")
        assert len(server.connections) == 2
        client.request("POST")
        assert len(server.connections) == 3


@pytest.mark.parametrize(
    ("login", "place", "name", "sent"),
    [
        (BearerLogin(lambda: "t0ken\n"), "headers", "authorization", "Bearer t0ken"),
        (BasicLogin("u", lambda: "p4ss!"), "headers", "authorization", "Basic dTpwNHNzIQ=="),
        (KeyLogin("X-Api-Key", lambda: "k3y-1"), "headers", "x-api-key", "k3y-1"),
        (KeyLogin("api_key", lambda: "k&y =2", "query"), "query", "api_key", "k&y =2"),
    ],
)
def test_a_login_goes_with_each_request_and_into_no_error(serve, login, place, name, sent):
    def answer(request):
        if request.path == "/old":
            return Answer(307, headers={"Location": "/new?page=2"})
        return Answer(500, f"Cannot serve {getattr(request, place)[name]}".encode())

    client, seen = serve(answer, login=login)

    problem = problem_of(client.request, "GET", "old")

    assert [getattr(request, place)[name] for request in seen] == [sent, sent]
    assert "Cannot serve" in problem.title()
    assert sent not in repr(problem)
    unencrypted = HttpClient("http://shop.invalid", login=login)
    assert problem_of(unencrypted.request, "GET").code == "plain_http"


def test_a_corrected_secret_is_taken_up_after_a_401(serve):
    login = BearerLogin(iter(["stale-token", "fresh-token"]).__next__)
    client, _ = serve(
        lambda request: Answer(200 if "fresh" in request.headers["authorization"] else 401),
        login=login,
    )

    assert client.request("POST").status == 200


def test_a_key_in_the_address_is_in_no_error(serve):
    client, _ = serve(lambda request: Answer(400, str(request.query).encode()), "/?apiKey=s3cr3t")

    assert "s3cr3t" not in repr(problem_of(client.request, "GET"))


def test_a_closed_port_is_said_in_plain_words():
    client = HttpClient(f"http://127.0.0.1:{closed_port()}")

    assert problem_of(client.request, "GET").title() == f"Nothing answers at {client.address}"


def test_no_error_repeats_a_secret(serve):
    client, _ = serve(lambda request: Answer(500, request.headers["authorization"].encode()))

    echoed = problem_of(client.request, "GET", headers=AUTHORIZED)
    malformed = problem_of(client.request, "GET", headers={"Authorization": "Bearer t0ken\n"})

    assert AUTHORIZED["Authorization"] not in repr(echoed)
    assert malformed.code == "bad_request_part"
    assert "t0ken" not in repr(malformed)


def use_proxy(monkeypatch, address):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.setenv(name, "")
    monkeypatch.setenv("http_proxy", address)


@pytest.mark.parametrize("scheme", ["socks5h", "socks"])
def test_a_call_goes_through_a_socks_proxy(monkeypatch, keep, scheme):
    with SocksProxy(lambda request: Answer(200, request.path.encode())) as proxy:
        use_proxy(monkeypatch, proxy.url.replace("http", scheme))

        assert keep(HttpClient("http://эрп.invalid:8080")).request("GET", "ping").body == b"/ping"
        assert proxy.asked_for == [("эрп.invalid".encode("idna"), 8080)]


@pytest.mark.parametrize("scheme", ["http", "socks5h", "socks4a", "gopher"])
def test_a_proxy_that_does_not_work_is_named_as_the_cause(monkeypatch, keep, scheme):
    use_proxy(monkeypatch, f"{scheme}://user:pr0xy-pass@127.0.0.1:{closed_port()}")

    problem = problem_of(keep(HttpClient("http://erp.invalid")).request, "GET")

    assert problem.code == "no_proxy"
    assert "pr0xy-pass" not in repr(problem)


@pytest.fixture
def proxied(serve, monkeypatch):
    """The requests that reach a proxy, which answers for every host itself."""
    proxy, seen = serve(Answer(200))
    use_proxy(monkeypatch, proxy.address)
    return seen


def test_credentials_go_over_plain_http_only_to_the_host_allowed(proxied):
    for allowed in ("", "other.invalid"):
        client = HttpClient("http://erp.invalid:8080", plain_http_host=allowed)
        assert problem_of(client.request, "GET", headers=AUTHORIZED).code == "plain_http"
    assert not proxied

    with closing(HttpClient("http://erp.invalid:8080", plain_http_host="ERP.invalid")) as client:
        client.request("GET", "ping", headers=AUTHORIZED)
    assert proxied[0].path == "http://erp.invalid:8080/ping"


def test_loopback_is_never_called_through_a_proxy(serve, proxied):
    client, seen = serve(Answer(200))

    client.request("GET", headers=AUTHORIZED)

    assert (len(seen), len(proxied)) == (1, 0)
