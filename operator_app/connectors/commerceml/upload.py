"""1C's protocol for exchange with a web site: one address, and replies in lines of plain text."""

import hmac
import secrets
import threading
from collections import OrderedDict
from collections.abc import Callable
from datetime import datetime

import flask
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge, TooManyRequests

from operator_app.connectors.commerceml import causes
from operator_app.connectors.commerceml.incoming import Incoming
from operator_app.connectors.commerceml.settings import ExportSettings
from operator_app.core.problems import Problem, Trouble
from operator_app.host.http_server import HttpServer
from operator_app.host.logins import LoginLimiter
from operator_app.host.secrets import Secrets
from operator_app.store import Store

SECRET = "upload"
COOKIE = "exchange_session"
SESSION_SECONDS = 12 * 3600
SESSIONS_KEPT = 1000

_NO_ORDERS = (
    '<?xml version="1.0" encoding="UTF-8"?>\n'
    '<КоммерческаяИнформация ВерсияСхемы="2.05" ДатаФормирования="{now:%Y-%m-%dT%H:%M:%S}"/>\n'
)


class UploadServer:
    def __init__(self, store: Store, settings: ExportSettings, secrets: Secrets) -> None:
        self._store = store
        self._settings = settings
        self._secrets = secrets
        self._incoming = {type: Incoming(store, settings, type) for type in ("catalog", "sale")}
        self._logins = LoginLimiter(store.clock)
        self._sessions: OrderedDict[str, float] = OrderedDict()  # when each cookie ends
        self._sessions_lock = threading.Lock()

        app = flask.Flask(__name__, static_folder=None)
        for rule in ("/", "/<path:path>"):  # 1C's presets each have a path of their own
            app.add_url_rule(rule, view_func=self._answer, methods=["GET", "POST"])
        upload, home = settings.upload, store.home.path
        self.http = HttpServer(
            app,
            upload.host,
            upload.port,
            max_body=settings.size_limit * 2**20 + 1,  # Flask refuses a body of just this size
            threads=4,
            certificate=home / upload.certificate if upload.certificate else None,
            key=home / upload.key if upload.key else None,
        )

    def sweep(self) -> None:
        for incoming in self._incoming.values():
            incoming.sweep()

    def _answer(self, path: str = "") -> flask.Response:
        type, mode = (flask.request.args.get(name, "")[:50] for name in ("type", "mode"))
        try:
            if not self._is_known(by_cookie=mode != "checkauth"):
                return self._refuse_login(causes.WRONG_LOGIN.problem(), 401)
            call = self._calls().get(mode)
            if call is None or type not in self._incoming:
                raise causes.UNKNOWN_CALL(type=type, mode=mode)
            return call(self._incoming[type])
        except TooManyRequests as error:
            reply = self._refuse_login(causes.TOO_MANY_LOGINS.problem(), 429)
            reply.headers.extend((h, v) for h, v in error.get_headers() if h == "Retry-After")
            return reply
        except RequestEntityTooLarge:
            name, limit = _file_name()[:200], self._settings.size_limit
            return _failure(causes.EXPORT_TOO_LARGE.problem(file=name, limit=limit))
        except HTTPException as error:
            return _lines("failure", error.name, status=error.code or 400)
        except Trouble as trouble:
            # With status 200, or 1C's log would show the status and not the reason.
            return _failure(trouble.problem)

    def _calls(self) -> dict[str, Callable[[Incoming], flask.Response]]:
        return {
            "checkauth": self._checkauth,
            "init": self._init,
            "file": self._file,
            "import": self._import,
            "deactivate": self._deactivate,
            "complete": self._complete,
            "query": lambda _: flask.Response(
                _NO_ORDERS.format(now=datetime.now()), mimetype="text/xml"
            ),
            "success": lambda _: _lines("success"),
        }

    def _is_known(self, by_cookie: bool) -> bool:
        request = flask.request
        ends = self._sessions.get(request.cookies.get(COOKIE, ""))
        if by_cookie and ends is not None and self._store.clock.steady() < ends:
            return True
        login = request.authorization
        if login is None or login.type != "basic":
            return False
        given = f"{login.username}:{login.password}".encode()
        right = f"{self._settings.upload.user}:{self._secrets.get(SECRET)}".encode()
        address, name = request.remote_addr or "", login.username or ""
        return self._logins.attempt(address, name, lambda: hmac.compare_digest(given, right))

    def _refuse_login(self, problem: Problem, status: int) -> flask.Response:
        if status == 401 and flask.request.authorization is not None:  # so within the limit
            self._store.journal.write(problem, "exports")
        reply = _failure(problem, status)
        reply.headers["WWW-Authenticate"] = 'Basic realm="Exchange Operator", charset="UTF-8"'
        return reply

    def _checkauth(self, incoming: Incoming) -> flask.Response:
        timestamp = incoming.open_session()
        cookie = secrets.token_hex(24)
        with self._sessions_lock:
            self._sessions[cookie] = self._store.clock.steady() + SESSION_SECONDS
            if len(self._sessions) > SESSIONS_KEPT:
                self._sessions.popitem(last=False)
        # `sessid` comes back in addresses, which get logged, so it opens nothing.
        return _lines("success", COOKIE, cookie, f"sessid={timestamp:x}", f"timestamp={timestamp}")

    def _init(self, incoming: Incoming) -> flask.Response:
        incoming.begin_packet()
        upload = self._settings.upload
        return _lines(f"zip={'yes' if upload.zip else 'no'}", f"file_limit={upload.chunk_bytes}")

    def _file(self, incoming: Incoming) -> flask.Response:
        incoming.append(_file_name(), flask.request.stream, flask.request.content_length or 0)
        return _lines("success")

    def _import(self, incoming: Incoming) -> flask.Response:
        incoming.import_file(_file_name())
        return _lines("success")

    def _deactivate(self, incoming: Incoming) -> flask.Response:
        incoming.finish_packet()
        incoming.runs.mark_full(flask.request.args.get("timestamp", type=int))
        return _lines("success")

    def _complete(self, incoming: Incoming) -> flask.Response:
        incoming.finish_packet()
        if incoming is self._incoming["catalog"]:
            incoming.runs.mark_end()
        return _lines("success")


def _file_name() -> str:
    return flask.request.args.get("filename", "")


def _failure(problem: Problem, status: int = 200) -> flask.Response:
    return _lines("failure", " ".join(problem.title().splitlines()), status=status)


def _lines(*lines: str, status: int = 200) -> flask.Response:
    return flask.Response("\n".join(lines), status, mimetype="text/plain")
