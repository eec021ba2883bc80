"""A server's reply, and what its status means to the exchange."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from http.client import responses
from urllib.parse import unquote

from operator_app.core.causes import http as causes
from operator_app.core.problems import Cause, Kind, Problem, Trouble
from operator_app.host.secrets import scrub

REASON_CHARACTERS = 200
DETAIL_BYTES = 8192


@dataclass(slots=True)
class Reply:
    address: str
    target: str  # the path and query where the call ended
    redirected: bool
    status: int
    headers: Mapping[str, str]  # names in any case
    chunks: Iterator[bytes]  # of a streamed reply
    body: bytes = b""  # of any other

    @property
    def path(self) -> str:
        return scrub(unquote(self.target.partition("?")[0]))

    def trouble(self, reason: str = "") -> Trouble:
        """This reply as a failure. `reason` is for a caller who can read the server's own words."""
        status, address = self.status, self.address
        # Scrubbed before it is cut short, or the start of a secret could remain.
        detail = scrub(self.body[: 2 * DETAIL_BYTES].decode(errors="replace"))[:DETAIL_BYTES]
        words = scrub(reason) or ("" if detail.lstrip().startswith("<") else detail)
        reason = " ".join(words.split())[:REASON_CHARACTERS] or responses.get(status, str(status))
        pause = self._retry_after()
        if 300 <= status < 400:
            target = scrub(self.headers.get("Location", "").partition("?")[0])
            return causes.REDIRECTED(address=address, target=target[:REASON_CHARACTERS])
        if status == 401:
            return causes.WRONG_CREDENTIALS(address=address, detail=detail)
        if status == 403:
            return causes.FORBIDDEN(address=address, reason=reason, detail=detail)
        if status in (404, 405):
            return causes.NOT_FOUND(address=address, path=self.path, status=status, detail=detail)
        if status == 407:
            return causes.NO_PROXY(address=address, detail=detail)
        if status == 429:
            return causes.TOO_MANY_REQUESTS(address=address, reason=reason, retry_after=pause)
        if status in (408, 502, 503, 504, 507):
            return causes.SERVER_AWAY(
                address=address, status=status, detail=detail, retry_after=pause
            )
        cause = causes.SERVER_REFUSED if 400 <= status < 500 else causes.SERVER_FAILED
        return cause(address=address, status=status, reason=reason, detail=detail)

    def _retry_after(self) -> float | None:
        value = self.headers.get("Retry-After", "").strip()
        if value.isdecimal():
            return float(value[:9])
        with suppress(OverflowError, ValueError):
            if date := parsedate_tz(value):
                return max(0.0, mktime_tz(date) - time.time())
        return None


@contextmanager
def as_outage(cause: Cause, path: str) -> Iterator[None]:
    """Turns a refusal or a fault into this outage, for a call that carries no message to blame."""
    try:
        yield
    except Trouble as trouble:
        problem = trouble.problem
        if problem.kind is Kind.OUTAGE:
            raise
        params = problem.params | {"path": path}
        raise Trouble(Problem(Kind.OUTAGE, cause.code, params, problem.detail)) from None
