"""A stand-in for a 1C base behind its standard OData interface, with that interface's quirks."""

import base64
import re
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import pytest

from operator_app.core import codec
from tests.support import onec_registers
from tests.support import onec_wire as wire
from tests.support.onec_base import NODE, OWN_NODE, Base, Refusal

USER, PASSWORD = "Обмен", "пароль-1С"
ROOT = "/trade/odata/standard.odata/"
LONGEST_QUERY = 2048  # IIS's default
LONGEST_SEGMENT = 260  # of a path; IIS's default


@dataclass
class Mishap:
    """Befalls the next calls whose "METHOD path" matches."""

    pattern: str
    times: int = 1
    refusal: Refusal | None = None
    form: str = "json"  # see `onec_wire.error`
    reply: dict | None = None  # sent in place of the real one
    lose: str = ""  # "request", "reply", or "half" of the reply
    before: Callable[[], object] | None = None
    after: Callable[[], object] | None = None  # the work is done, the reply not yet sent


class StandIn(Base):
    def __init__(self, metadata=None):
        super().__init__(metadata)
        self.delay = 0.0  # seconds a call
        self.password = PASSWORD
        self.idle_seconds = 5.0  # then Apache closes a connection
        self.idle_closed = 0
        self.longest_segment = LONGEST_SEGMENT
        self.takes_bare_slash = True  # in a key; what a real base does is not known
        self.shows_this_node = False  # the recorded `$metadata` has no `ThisNode`
        self.honours_if_match = False  # it is documented, but a live base ignored it
        self.heaviest_page = None  # the objects in a reply, past which 1C runs out of memory
        self.heavy_status = 500
        self.unlimited = {"Описание"}  # strings of no set length, which 1C cannot compare
        self.calls = []  # "METHOD path"
        self.last_headers = {}
        self.canned_feed = None  # gives the pieces of a feed, and their whole size first
        self._mishaps = []
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self
        self.url = f"http://127.0.0.1:{self._server.server_port}{ROOT}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def settings(self, **more):
        """The `[system]` table that leads here. The secret "system" must be PASSWORD."""
        plan = {"exchange_plan": self.plan, "exchange_node": NODE}
        return {"kind": "1c", "url": self.url, "user": USER, "interval": 0.05, **plan, **more}

    def mishap(self, pattern, **what):
        self._mishaps.append(Mishap(pattern, **what))

    def refuse(self, pattern, words, status=500, code="-1", **what):
        self.mishap(pattern, refusal=Refusal(status, code, words), **what)

    def count(self, pattern):
        return sum(re.search(pattern, call) is not None for call in self.calls)

    def mishap_for(self, call):
        with self.lock:
            self.calls.append(call)
            for mishap in self._mishaps:
                if mishap.times and re.search(mishap.pattern, call):
                    mishap.times -= 1
                    return mishap
        return Mishap("")

    def check_version(self, path, version):
        if version and self.honours_if_match:
            set, predicate = re.fullmatch(r"(\w*)\((.*)\)", path).groups()
            if self.get(set, wire.key_in(self.tables[set], predicate))["DataVersion"] != version:
                raise Refusal(412, "0", "Данные были изменены другим пользователем")

    def answer(self, method, path, query, body):
        """(status, media type, body)"""
        if path == "$metadata":
            return 200, "application/xml", self.metadata
        if method == "POST" and path in ("SelectChanges", "NotifyChangesReceived"):
            return self._exchange(path, query)
        if query.get("$format") != "json":
            raise Refusal(400, "3", "The stand-in has objects in JSON only")
        if method == "GET" and (call := onec_registers.CALL.fullmatch(path)):
            table, rows = onec_registers.virtual_table(self, *call.groups())
            return _json(200, {"value": self._page(table, rows, query)})
        set, predicate, action = re.fullmatch(r"(\w*)(?:\((.*)\))?(?:/(\w+))?.*", path).groups()
        if set not in self.tables:
            raise Refusal(404, "8", f"Тип сущности {set} не найден")
        key = predicate and wire.key_in(self.tables[set], predicate)
        match method, bool(key), action:
            case "GET", False, None:
                return _json(200, {"value": self._page(self.tables[set], self._rows(set), query)})
            case "GET", True, None:
                return _json(200, self.get(set, key))
            case "POST", False, None:
                return _json(201, self.create(set, codec.decode(body)))
            case "PATCH", True, None:
                return _json(200, self.update(set, key, codec.decode(body)))
            case "DELETE", True, None:
                self.destroy(set, key)
                return 204, "text/plain", b""
            case "POST", True, "Post" | "Unpost":
                if action == "Post" and query.get("PostingModeOperational") != "false":
                    raise Refusal(500, "-1", "Дата оперативно проводимого документа в прошлом")
                self.post(set, key, action == "Post")
                return 200, "text/plain", b""
        raise Refusal(405, "12", "Метод не поддерживается")

    def _exchange(self, call, query):
        if query["DataExchangePoint"] != f"'{self.url}ExchangePlan_{self.plan}(guid'{NODE}')'":
            raise Refusal(400, "0", "Неверно указан узел плана обмена")
        if call == "NotifyChangesReceived":
            self.changes_received(int(query["MessageNo"]))
            return 200, "text/plain", b""
        if self.canned_feed:
            return 200, "application/atom+xml", self.canned_feed()
        entries = [
            self.recorded.get((set, key)) or wire.entry(set, self.tables[set], key, values)
            for set, key, values in self.select_changes(int(query["MessageNo"]))
        ]
        return 200, "application/atom+xml", b"".join([wire.FEED_START, *entries, wire.FEED_END])

    def _page(self, table, rows, query):
        if "$filter" in query:
            if self.unlimited.intersection(re.findall(r"(\w+) eq ", query["$filter"])):
                raise Refusal(500, "-1", "Нельзя сравнивать поля неограниченной длины")
            rows = list(filter(wire.predicate_of(table, query["$filter"]), rows))
        if query.get("$orderby") == ",".join(table.key):
            # To 1C, the order of a reference is that of its name.
            rows.sort(key=lambda row: (row.get("Description", ""), *map(row.get, table.key)))
        elif query.get("$orderby") == "Date desc":
            rows.sort(key=lambda row: row["Date"], reverse=True)
        elif "$skip" in query:
            rows.sort(key=lambda row: hash((len(self.calls), id(row))))
        rows = rows[int(query.get("$skip", 0)) :][: int(query.get("$top", len(rows)))]
        if self.heaviest_page and len(rows) > self.heaviest_page:
            raise Refusal(self.heavy_status, "", "Недостаточно памяти", form="page")
        names = query["$select"].split(",") if "$select" in query else None
        return [{name: row[name] for name in names or row} for row in rows]

    def _rows(self, set):
        if set.startswith("ExchangePlan_"):
            return [
                {"Ref_Key": id, "Code": code, "Description": name}
                | ({"ThisNode": id == OWN_NODE} if self.shows_this_node else {})
                | {"ReceivedNo": str(self.received if id == NODE else 0)}
                for id, code, name in ((OWN_NODE, "ЦБ ", "Эта база"), (NODE, "ШИНА ", "Шина"))
            ]
        if "LineNumber" in self.tables[set].key:
            owner, part = set.rsplit("_", 1)
            part = "RecordSet" if part == "RecordType" else part
            return [row for values in self.all(owner) for row in values[part]]
        return self.all(set)


def _json(status, document):
    document = {"odata.metadata": f"{wire.ELSEWHERE}$metadata", **document}
    if "Контрагент_Key" in document:
        document["Контрагент@navigationLinkUrl"] = wire.ELSEWHERE
    return status, "application/json", b"\xef\xbb\xbf" + codec.encode(document)


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, request, client_address):
        with suppress(ConnectionError):  # a client may leave at any time
            raise


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle_one_request(self):
        stand_in = self.server.stand_in
        self.connection.settimeout(stand_in.idle_seconds)
        try:
            self.rfile.peek(1)
        except TimeoutError:
            self._hang_up()
            stand_in.idle_closed += 1
            return
        self.connection.settimeout(None)
        super().handle_one_request()

    def _serve(self):
        stand_in, began = self.server.stand_in, time.monotonic()
        length = int(self.headers.get("Content-Length", 0))
        if len(body := self.rfile.read(length)) < length:  # the client died while sending
            return self._hang_up()
        path, _, query = self.path.partition("?")
        mishap = stand_in.mishap_for(f"{self.command} {unquote(path).removeprefix(ROOT)}")
        stand_in.last_headers = self.headers
        if mishap.before:
            mishap.before()
        if mishap.lose == "request":
            return self._hang_up()
        status, media_type, reply = self._reply(stand_in, mishap, path, query, body)
        if mishap.reply is not None:
            status, media_type, reply = _json(status, mishap.reply)
        if mishap.after:
            mishap.after()
        if mishap.lose == "reply":
            return self._hang_up()
        time.sleep(max(0.0, began + stand_in.delay - time.monotonic()))
        pieces = iter([len(reply), reply]) if isinstance(reply, bytes) else reply
        self.send_response(status)
        self.send_header("Content-Type", media_type)
        size = next(pieces)
        if mishap.lose == "half":  # with no length stated, only the content shows the cut
            self.end_headers()
            self.wfile.write(reply[: size // 2])
            return self._hang_up()
        self.send_header("Content-Length", str(size))
        self.end_headers()
        return self.wfile.writelines(pieces)

    def _reply(self, stand_in, mishap, escaped, query, body):
        """As the stricter of IIS and Apache on each point."""
        path = unquote(escaped)
        login = base64.b64encode(f"{USER}:{stand_in.password}".encode()).decode()
        has_slash = "%2f" in escaped.lower() or (
            re.search(r"\(.*/.*\)", path) and not stand_in.takes_bare_slash
        )
        if not path.startswith(ROOT) or len(query) > LONGEST_QUERY or has_slash:
            return wire.error(Refusal(404, "", "Not Found"), "page")
        if max(map(len, path.split("/"))) > stand_in.longest_segment:
            return wire.error(Refusal(400, "", "Bad Request - Invalid URL"), "page")
        if self.headers.get("Authorization") != f"Basic {login}":
            return wire.error(Refusal(401, "", "Unauthorized"), "page")
        if mishap.refusal:
            return wire.error(mishap.refusal, mishap.form)
        # To 1C a "+" is no space.
        params = dict(map(unquote, pair.split("=", 1)) for pair in query.split("&") if pair)
        try:
            with stand_in.lock:
                stand_in.check_version(path.removeprefix(ROOT), self.headers.get("If-Match"))
                return stand_in.answer(self.command, path.removeprefix(ROOT), params, body)
        except Refusal as refusal:
            return wire.error(refusal, refusal.form or ("json" if "$format" in params else "xml"))

    def _hang_up(self):
        self.close_connection = True
        self.connection.shutdown(socket.SHUT_RDWR)

    def log_message(self, *_):
        pass

    do_GET = do_POST = do_PATCH = do_DELETE = _serve


@pytest.fixture
def onec(monkeypatch):
    monkeypatch.setenv("EXCHANGE_OPERATOR_SECRET_SYSTEM", PASSWORD)
    with StandIn() as stand_in:
        yield stand_in


@pytest.fixture
def recorded_onec(monkeypatch, samples):
    """With a real base's `$metadata`, and its recorded changes waiting on the node."""
    monkeypatch.setenv("EXCHANGE_OPERATOR_SECRET_SYSTEM", PASSWORD)
    metadata, *feeds = sorted((samples / "odata").glob("msg*.xml"))
    with StandIn(metadata.read_bytes()) as stand_in:
        for feed in feeds:
            stand_in.load_recording(feed.read_bytes())
        yield stand_in
