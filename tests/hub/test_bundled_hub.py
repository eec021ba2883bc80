"""The bundled hub as any HTTP client meets it."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import quote

import pytest

from operator_app.core import envelope, limits
from operator_app.core.problems import Trouble
from operator_app.host import login_limiter
from operator_app.host.home import Home
from operator_app.hub_server import deliveries, protocol
from operator_app.hub_server.messages import Messages, Posted
from operator_app.hub_server.schema import open_database
from operator_app.hub_server.server import DAY_SECONDS, serve
from operator_app.hub_server.settings import HubService
from operator_app.operations import hub as operations
from tests.support.channels import outgoing
from tests.support.hub_client import Client


@pytest.fixture
def messages(tmp_path, clock):
    with closing(open_database(Home.at(tmp_path))) as database:
        yield Messages(database, clock)


def test_one_envelope_a_request_comes_back_byte_for_byte(join):
    shop, office = join("Магазин 1"), join("office")
    body = b'{ "specversion":"1.0", "id":"1", "source":"office", "type":"T", "data":[1.10] }'
    office.post(body)

    reply = shop.ask("GET", "/receive?timeout=5")

    assert (reply.content, reply.headers["Content-Type"]) == (body, envelope.MEDIA_TYPE)
    shop.ack(reply.headers["Delivery-Id"])
    assert shop.drain() == []


def test_another_program_gets_a_source_that_is_a_uri_and_a_node_the_name(join):
    store, reader = join("Склад 1"), join("reader")
    body = outgoing(source="Склад 1").body
    store.post(body)

    event = reader.ask("GET", "/receive").json()

    assert (event["source"], event["sourcename"]) == (quote("Склад 1"), "Склад 1")
    assert reader.ask("GET", "/receive", {"User-Agent": "exchange-operator/0.1.0"}).content == body


def test_a_broadcast_reaches_all_others_and_an_addressed_message_only_its_recipient(join):
    a, b, c = map(join, "abc")
    a.send("to all")
    a.send("to b", recipient="b")
    a.send("to d", recipient="d")

    assert (a.drain(), b.drain(), c.drain()) == ([], ["to all", "to b"], ["to all"])
    assert (join("d").drain(), join("e").drain()) == (["to all", "to d"], ["to all"])


def test_a_client_can_neither_send_as_another_nor_acknowledge_for_it(join):
    a, b, c = map(join, "abc")
    a.send("for b", recipient="b")

    assert c.post(outgoing(source="a").body).status_code == 403
    c.ack(b.receive()[1])

    assert b.drain() == ["for b"]


def test_a_receiver_that_asks_again_gets_the_same_at_once_and_a_late_ack_counts(join):
    a, b = map(join, "ab")
    a.send("first")
    _, early = b.receive()
    a.send("second")

    assert b.receive()[0] == ["first", "second"]
    b.ack(early)
    assert b.drain() == ["second"]


def test_a_key_is_with_one_receiver_until_it_is_acknowledged(join):
    a, b = map(join, "ab")
    for id, key in [("x1", "x"), ("x2", "x"), ("y1", "y")]:
        a.send(id, key)

    first, delivery = b.receive("0", max=1)
    assert (first, b.receive("1")[0]) == (["x1"], ["y1"])
    with ThreadPoolExecutor() as pool:
        poll = pool.submit(b.receive, "2", timeout=30)
        b.ack(delivery)
        assert poll.result()[0] == ["x2"]


def test_what_a_receiver_that_never_returns_held_goes_to_another(join, clock):
    a, b = map(join, "ab")
    a.send("held")
    b.receive("gone")

    assert b.drain() == []
    clock.shift += deliveries.LEASE_SECONDS
    assert b.drain() == ["held"]


def test_a_batch_is_stored_whole_or_not_at_all(join):
    a, b = map(join, "ab")
    good = outgoing().body

    for batch, status in [([good, b"{}"], 400), ([good] * (protocol.MAX_BATCH + 1), 413)]:
        reply = a.post(b"[%b]" % b",".join(batch), envelope.BATCH_MEDIA_TYPE)
        assert reply.status_code == status

    assert b.drain() == []


def test_bad_requests_are_refused_with_the_reason(join):
    a = join("a")
    deep = outgoing().body.replace(b"{}", b"[" * 100_000 + b"]" * 100_000)

    for reply, words in [
        (a.post(b"<xml/>"), "malformed"),
        (a.post(deep), "nested deeper"),
        (a.post(b"[%b]" % deep, envelope.BATCH_MEDIA_TYPE), "recursion"),
        (a.ask("GET", "/receive?timeout=soon"), "timeout"),
        (a.ask("GET", "/receive?timeout=nan"), "timeout"),
        (a.ask("GET", "/receive?max=0"), "max"),
        (a.ask("POST", "/ack", json={}), "delivery_id"),
    ]:
        assert (reply.status_code, words in reply.text) == (400, True), reply.text
    assert a.post(bytes(limits.MESSAGE_BYTES + 1)).status_code == 413


@pytest.mark.parametrize(
    "fields",
    [
        b'"data":[%b1e99999999999999999999]' % (b"[]," * 200),
        b'"data":[%b%b]' % (b"[]," * 200, b"9" * 5000),
        b'"version":%b' % (b"9" * 5000),
        b'"version":1e999999',
        b'"subject":"\\ud800"',
        b'"subject":"\xff"',
        b'"subject":"\\u0000","recipient":"\\u0000"',
        b'"aliases":"%b"' % (b"[" * 100_000),
        b'"aliases":"[[\\"\\\\ud800\\"]]"',
        b'"data_base64":"\\u044f"',
        b'"\\ud800":1',
    ],
    ids=lambda fields: ascii(fields[:30]),
)
def test_no_message_makes_the_hub_fail_or_holds_up_the_next(join, fields):
    a, b = map(join, "ab")
    body = b'{"specversion":"1.0","id":"odd","source":"a","type":"T",%b}' % fields

    assert a.post(body).status_code in (204, 400)
    assert a.post(b"[%b]" % body, envelope.BATCH_MEDIA_TYPE).status_code in (204, 400)
    a.send("next")
    assert b'"next"' in b.ask("GET", "/receive?max=10").content


def test_a_delivery_stays_small_however_large_the_messages_are(join):
    a, b = map(join, "ab")
    for id in "123":
        a.send(id, data="x" * (limits.GROUP_BYTES * 2 // 5 if id < "3" else limits.GROUP_BYTES))

    assert (b.drain(), b.drain()) == (["1", "2"], ["3"])


def test_a_token_ends_with_its_time_its_secret_or_its_client(join, tmp_path, clock):
    expiring, rekeyed, removed = map(join, "abc")

    def status(client):
        return client.ask("GET", "/receive?timeout=0").status_code

    operations.replace_secret(tmp_path, "b")
    operations.remove_client(tmp_path, "c")
    assert [status(expiring), status(rekeyed), status(removed)] == [204, 401, 401]
    assert rekeyed.log_in().status_code == 401
    clock.shift += expiring.log_in().json()["expires_in"]
    assert status(expiring) == 401


def test_nothing_is_open_without_a_token(join):
    a = join("a")

    for method, path in [("POST", "/send"), ("GET", "/receive"), ("POST", "/ack")]:
        assert a.call(method, path).status_code == 401
        assert a.call(method, path, auth=("a", a.secret)).status_code == 401


def test_guessing_is_stopped(join):
    a = join("a")
    for _ in range(login_limiter.FAILURES_A_NAME):
        assert a.log_in("guess").json() == {"error": "invalid_client"}

    reply = a.log_in("guess")

    assert reply.status_code == 429
    assert 0 < int(reply.headers["Retry-After"]) <= login_limiter.WINDOW_SECONDS


def test_no_secret_or_token_is_on_disk(join, tmp_path):
    a = join("a")
    a.send("a mark to be found")

    on_disk = b"".join((tmp_path / name).read_bytes() for name in ("hub.db", "hub.db-wal"))

    assert b"a mark to be found" in on_disk
    assert a.secret.encode() not in on_disk
    assert a.token.encode() not in on_disk


def test_stopping_ends_a_waiting_poll(tmp_path, clock, monkeypatch):
    looked = threading.Event()
    monkeypatch.setattr(Messages, "any_waits_for", lambda *_: looked.set())
    with ThreadPoolExecutor() as pool, serve(Home.at(tmp_path), HubService(), clock) as url:
        a = Client(url, "a", operations.add_client(tmp_path, "a"))
        poll = pool.submit(a.receive, timeout=600)
        assert looked.wait(20)

    assert poll.result() == ([], None)


def test_a_second_hub_in_one_home_is_refused(join, tmp_path):
    with pytest.raises(Trouble, match="already runs"), operations.serving(tmp_path):
        pass


def test_the_purge_takes_only_what_is_old_and_waits_for_nobody(messages, tmp_path, clock):
    def post(body, recipient=None):
        messages.store([Posted("a", recipient, "Goods", "key", json.dumps(body).encode())])

    def waiting(client):
        return [json.loads(body) for body in messages.oldest(client, 10, ()).bodies]

    operations.add_client(tmp_path, "b")
    post("old and read")
    messages.acknowledge("b", messages.oldest("b", 1, ()).seqs)
    post("old and unread")
    post("old, for a later client", "later")
    clock.shift += 2 * DAY_SECONDS
    post("new")

    messages.purge(DAY_SECONDS, threading.Event())

    operations.add_client(tmp_path, "later")
    assert waiting("b") == ["old and unread", "new"]
    assert waiting("later") == ["old and unread", "old, for a later client", "new"]
