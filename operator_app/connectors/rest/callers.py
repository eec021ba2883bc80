"""The ways in which the caller of a webhook proves that it is the service."""

import base64
import hmac
from contextlib import suppress

from aiohttp import web

from operator_app.connectors.rest.causes import BAD_SIGNING_SECRET
from operator_app.connectors.rest.settings import RestSettings
from operator_app.core.clock import Clock
from operator_app.host.http_server import basic_login, bearer_token

SIGNATURE_SECONDS = 300  # by which a signed time may differ from ours


class Proof:
    """Checks requests against the webhook secret."""

    def __init__(self, settings: RestSettings, secret: str, clock: Clock) -> None:
        self.needs_body = settings.webhook_auth in ("hmac", "standard")
        self._settings = settings
        self._secret = secret.strip()
        self._clock = clock
        self._key = _bytes(self._secret)
        if settings.webhook_auth == "standard":
            self._key = b""
            with suppress(ValueError):
                text = self._secret.removeprefix("whsec_")
                self._key = base64.b64decode(text + "=" * (-len(text) % 4), validate=True)
        if not self._key:
            raise BAD_SIGNING_SECRET()

    def is_given(self, request: web.Request, body: bytes) -> bool:
        settings = self._settings
        match settings.webhook_auth:
            case "bearer":
                return _equal(bearer_token(request), self._secret)
            case "basic":
                given = ":".join(basic_login(request) or ())
                return _equal(given, f"{settings.webhook_user}:{self._secret}")
            case "header":
                return _equal(request.headers.get(settings.webhook_header, ""), self._secret)
            case "path":
                return _equal(request.match_info.get("secret", ""), self._secret)
            case "hmac":
                given = request.headers.get(settings.webhook_header, "").removeprefix("sha256=")
                digest = hmac.digest(self._key, body, "sha256")
                return _equal(given.lower(), digest.hex()) or _equal(given, _base64(digest))
            case "standard":
                return self._has_standard_signature(request, body)

    def _has_standard_signature(self, request: web.Request, body: bytes) -> bool:
        id, time, signatures = (
            request.headers.get(f"webhook-{name}", "") for name in ("id", "timestamp", "signature")
        )
        if not (id and time.isdecimal() and len(time) < 20):
            return False
        if abs(int(time) - self._clock.now()) > SIGNATURE_SECONDS:
            return False
        right = _base64(hmac.digest(self._key, _bytes(f"{id}.{time}.") + body, "sha256"))
        return any(_equal(given, f"v1,{right}") for given in signatures.split())


def _equal(given: str, right: str) -> bool:
    return hmac.compare_digest(_bytes(given), _bytes(right))


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _base64(digest: bytes) -> str:
    return base64.b64encode(digest).decode()
