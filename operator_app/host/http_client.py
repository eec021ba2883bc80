"""The one HTTP client. Every way in which a call can fail ends as Trouble."""

import base64
import socket
import ssl
import sys
import threading
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import TypedDict, Unpack
from urllib.parse import quote, urlencode, urljoin, urlsplit

import truststore
import urllib3.exceptions
from requests.utils import get_environ_proxies, requote_uri
from urllib3 import BaseHTTPResponse

from operator_app import __version__
from operator_app.core import limits
from operator_app.core.causes import http as causes
from operator_app.core.hosts import is_loopback
from operator_app.core.problems import Trouble
from operator_app.host.http_line import Line
from operator_app.host.http_reply import DETAIL_BYTES, Reply
from operator_app.host.secrets import hide, scrub

SECONDS = 60.0
REPLY_BYTES = 2 * limits.MESSAGE_BYTES
CHUNK_BYTES = 2**18
REDIRECTS = 5

_HEADERS = {"User-Agent": f"exchange-operator/{__version__}", "Accept-Encoding": "gzip"}
_FAILURES = (OSError, ValueError, urllib3.exceptions.HTTPError)  # requests' own are OSErrors
_requote = lru_cache(requote_uri)


class Options(TypedDict, total=False):
    params: Mapping[str, str | int]
    headers: Mapping[str, str]
    body: bytes
    accept: Collection[int]  # the statuses that are no failure; by default 200 alone
    seconds: float  # for the whole call, with the reading of the reply
    max_bytes: int  # of the reply, unpacked


def basic(user: str, password: str) -> str:
    """An Authorization header, in UTF-8."""
    credentials = base64.b64encode(f"{user}:{password}".encode()).decode()
    hide(credentials)
    return f"Basic {credentials}"


class HttpClient:
    """Calls one server, from any number of threads. Making one does no network."""

    def __init__(self, url: str, *, ca_file: Path | None = None, plain_http_host: str = "") -> None:
        parts = urlsplit(url)
        self.address = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
        self._path = requote_uri(parts.path)
        self._query = requote_uri(parts.query)
        self._host = parts.hostname or ""
        self._keeps_secrets = (
            parts.scheme == "https"
            or is_loopback(self._host)
            or plain_http_host.strip().lower() in (self._host, parts.netloc.lower())
        )
        self._ca_file = ca_file
        self._tls = cache(self._make_tls)
        self._lock = threading.Lock()
        self._lines: dict[int, Line] = {}  # by thread
        self._interrupted = False

    def request(self, method: str, path: str = "", **options: Unpack[Options]) -> Reply:
        """The whole reply. `path` continues the client's address."""
        with self.stream(method, path, **options) as reply:
            reply.body = b"".join(reply.chunks)
        return reply

    @contextmanager
    def stream(self, method: str, path: str = "", **options: Unpack[Options]) -> Iterator[Reply]:
        """The reply before its body, which `chunks` then reads. One at a time in a thread."""
        headers = {**_HEADERS, **options.get("headers", {})}
        if "Authorization" in headers and not self._keeps_secrets:
            raise causes.PLAIN_HTTP(address=self.address, host=self._host)
        target = self._target(path, options.get("params"))
        seconds = options.get("seconds", SECONDS)
        line = self._line()
        line.begin(seconds)
        try:
            for redirects in range(REDIRECTS + 1):
                if self._interrupted:
                    raise causes.CALL_INTERRUPTED(address=self.address)
                try:
                    raw = line.call(method, target, headers, options.get("body"), seconds)
                except _FAILURES as error:
                    raise self._explain(error, line, seconds) from None
                if redirects == REDIRECTS or not (moved := self._redirect(method, target, raw)):
                    break
                target = moved
            chunks = self._read(line, raw, seconds, options.get("max_bytes", REPLY_BYTES))
            reply = Reply(self.address, target, redirects > 0, raw.status, raw.headers, chunks)
            if reply.status not in options.get("accept", (200,)):
                while len(reply.body) < 2 * DETAIL_BYTES and (chunk := next(chunks, None)):
                    reply.body += chunk
                raise reply.trouble()
            yield reply
        finally:
            line.end()

    def interrupt(self) -> None:
        """Ends every running call at once, and refuses later ones."""
        with self._lock:
            self._interrupted = True
            for line in self._lines.values():
                line.cut()

    def close(self) -> None:
        self.interrupt()
        with self._lock:
            for line in self._lines.values():
                line.close()

    def _target(self, path: str, params: Mapping[str, str | int] | None) -> str:
        target = self._path or "/"
        if path:
            target = f"{target.rstrip('/')}/{_requote(path.lstrip('/'))}"
        for query in (self._query, params and urlencode(params, safe="$", quote_via=quote)):
            if query:
                target += ("&" if "?" in target else "?") + query
        return target

    def _line(self) -> Line:
        thread = threading.get_ident()
        if thread not in self._lines:
            # A proxy cannot reach this computer's loopback, and must not see its passwords.
            proxies = {} if is_loopback(self._host) else get_environ_proxies(self.address)
            with self._lock:
                self._lines[thread] = Line(self.address, proxies, self._tls)
        return self._lines[thread]

    def _make_tls(self) -> ssl.SSLContext:
        context: ssl.SSLContext = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        if sys.platform == "linux" and ssl.get_default_verify_paths().cafile:
            # The same certificates, but truststore would read them again for every connection.
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            context.set_default_verify_paths()
        if self._ca_file:
            try:
                context.load_verify_locations(self._ca_file)
            except OSError as error:
                raise causes.BAD_CA_FILE(file=self._ca_file, reason=error.strerror) from None
        return context

    def _redirect(self, method: str, target: str, raw: BaseHTTPResponse) -> str | None:
        """Where to repeat the call: only on this server, and only as the same call."""
        location = raw.get_redirect_location()
        if not location or (method != "GET" and raw.status not in (307, 308)):
            return None
        try:
            url = requote_uri(urljoin(self.address + target, location))
        except ValueError:
            return None
        return url.removeprefix(self.address) if url.startswith(f"{self.address}/") else None

    def _read(
        self, line: Line, raw: BaseHTTPResponse, seconds: float, max_bytes: int
    ) -> Iterator[bytes]:
        size = 0
        try:
            for chunk in raw.stream(CHUNK_BYTES):
                size += len(chunk)
                if size > max_bytes:
                    limit = f"{max_bytes / 2**20:g}"
                    raise causes.REPLY_TOO_LARGE(address=self.address, limit=limit)
                yield chunk
            if line.was_cut:  # to a reply of no stated length, a cut looks like its end
                raise ConnectionAbortedError
        except _FAILURES as error:
            raise self._explain(error, line, seconds) from None

    def _explain(self, error: BaseException, line: Line, seconds: float) -> Trouble:
        address = self.address
        chain = [error]
        while earlier := chain[-1].__cause__ or chain[-1].__context__:
            chain.append(earlier)
        detail = scrub(str(chain[-1]))

        def found(*kinds: type[BaseException]) -> bool:
            return any(isinstance(link, kinds) for link in chain)

        if self._interrupted:
            return causes.CALL_INTERRUPTED(address=address)
        if found(urllib3.exceptions.ProxyError):
            return causes.NO_PROXY(address=address, detail=detail)
        if found(socket.gaierror):
            return causes.UNKNOWN_HOST(address=address, detail=detail)
        if found(urllib3.exceptions.ConnectTimeoutError):  # a refused connection is one too
            return causes.NO_CONNECTION(address=address, detail=detail)
        if line.was_cut or found(urllib3.exceptions.ReadTimeoutError, TimeoutError):
            return causes.NO_REPLY(address=address, seconds=f"{seconds:g}")
        for link in chain:
            if isinstance(link, ssl.SSLCertVerificationError):
                reason = getattr(link, "verify_message", link)
                return causes.UNTRUSTED_CERTIFICATE(address=address, reason=reason)
        if found(ssl.SSLError) and line.could_not_connect:
            return causes.NO_TLS(address=address, detail=detail)
        if isinstance(error, ValueError):  # its text would repeat the header
            return causes.BAD_REQUEST_PART(address=address)
        return causes.CONNECTION_LOST(address=address, detail=detail)
