"""Calls to a hub, under the login that the channel's settings choose."""

from typing import Unpack

from operator_app.connectors.hub.settings import HubSettings
from operator_app.core.causes.http import NOT_A_HUB
from operator_app.host.home import Home
from operator_app.host.http_client import HttpClient, Options
from operator_app.host.http_logins import BasicLogin, BearerLogin, Login, OAuthLogin, Secret
from operator_app.host.http_reply import Reply


def login_of(settings: HubSettings, secret: Secret) -> Login:
    if settings.auth == "token":
        return BearerLogin(secret)
    if settings.auth == "basic":
        return BasicLogin(settings.client_id, secret)
    return OAuthLogin(
        settings.token_path, settings.client_id, secret, settings.scope, settings.timeout
    )


class HubClient(HttpClient):
    """Holds connections to a hub that are interrupted and closed together."""

    def __init__(self, settings: HubSettings, home: Home, login: Login) -> None:
        ca_file = home.path / settings.ca_file if settings.ca_file else None
        super().__init__(
            settings.url, login=login, ca_file=ca_file, plain_http_host=settings.plain_http_host
        )
        self.login = login
        self._seconds = settings.timeout

    def max_batch(self) -> int:
        """How many envelopes the hub takes in one request, as it said with its token."""
        stated = str(self.login.credentials(self).token_reply.get("max_batch"))
        return max(int(stated[:9]), 1) if stated.isdecimal() else 1

    def call(self, method: str, path: str, **options: Unpack[Options]) -> Reply:
        options.setdefault("seconds", self._seconds)
        options["repeatable"] = True  # delivery is at least once, and recipients know a repeat
        reply = self.request(method, path, **options)
        if reply.status < 300 and _is_page(reply):  # a proxy's login page stores nothing
            raise NOT_A_HUB(address=reply.address, path=reply.path)
        return reply


def _is_page(reply: Reply) -> bool:
    """Whether it is a web page, and not a message that happens to be one."""
    if "Delivery-Id" in reply.headers or "html" not in reply.headers.get("Content-Type", ""):
        return False
    start = reply.body.lstrip()[:16].lower()
    return start.startswith(b"<" if reply.redirected else (b"<!doctype html", b"<html"))
