"""Authorised calls to a hub, with one token for all threads."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from typing import Annotated, Unpack
from urllib.parse import urlencode

import msgspec
from msgspec import Meta, Struct

from operator_app.connectors.hub.settings import HubSettings
from operator_app.core.causes.http import (
    CALL_INTERRUPTED,
    HUB_FAILS,
    NOT_A_HUB,
    WRONG_CREDENTIALS,
)
from operator_app.core.problems import Kind, Problem, Trouble
from operator_app.host.home import Home
from operator_app.host.http_client import HttpClient, Options, basic
from operator_app.host.http_reply import Reply
from operator_app.host.secrets import Secrets, hide, hide_token

RENEW_AT = 0.9  # of a token's life
TRIES = 3  # a new token may expire, or be replaced by another thread's, before it is used
TOKEN_BYTES = 2**20


class _TokenReply(Struct):
    access_token: Annotated[str, Meta(pattern=r"^\s*[!-~]+\s*\Z")]
    expires_in: float | None = None
    max_batch: int | None = None


@dataclass(frozen=True, repr=False)
class Grant:
    authorization: str
    max_batch: int = 1
    renew_at: float = math.inf


class Credentials:
    """The channel's current grant. One thread renews it; the others share the result."""

    def __init__(self, name: str, settings: HubSettings, secrets: Secrets) -> None:
        self._name = name
        self._settings = settings
        self._secrets = secrets
        self._renewing = threading.Lock()
        self._grant: Grant | None = None
        self._failure: Problem | None = None

    def grant(self, access: "Access") -> Grant:
        grant = self._grant
        if grant and time.monotonic() < grant.renew_at:
            return grant
        return self.renew(access, grant)

    def refresh(self, access: "Access") -> None:
        self.renew(access, self._grant)

    def renew(self, access: "Access", stale: Grant | None) -> Grant:
        earlier_failure = self._failure
        while not self._renewing.acquire(timeout=0.05):
            if access.interrupted.is_set():
                raise CALL_INTERRUPTED(address=access.address)
        try:
            if self._grant and self._grant is not stale:
                return self._grant
            if self._failure and self._failure is not earlier_failure:
                raise Trouble(self._failure)
            self._grant = None
            self._grant = self._log_in(access)
            return self._grant
        except Trouble as trouble:
            if not access.interrupted.is_set():
                self._failure = trouble.problem
            raise
        finally:
            self._renewing.release()

    def _log_in(self, access: "Access") -> Grant:
        settings = self._settings
        secret = self._secrets.get(self._name)  # read anew, as the operator may have corrected it
        if settings.auth == "token":
            hide(token := secret.strip())
            return Grant(f"Bearer {token}")
        authorization = basic(settings.client_id, secret)
        if settings.auth == "basic":
            return Grant(authorization)
        asked = time.monotonic()
        token_reply = access.ask_for_token(authorization)
        hide_token(token := token_reply.access_token.strip())
        life = token_reply.expires_in or math.inf
        return Grant(f"Bearer {token}", max(token_reply.max_batch or 1, 1), asked + RENEW_AT * life)


class Access:
    """Connections to a hub that are interrupted and closed together."""

    def __init__(self, settings: HubSettings, home: Home, credentials: Credentials) -> None:
        def client(url: str) -> HttpClient:
            ca_file = home.path / settings.ca_file if settings.ca_file else None
            return HttpClient(url, ca_file=ca_file, plain_http_host=settings.plain_http_host)

        self._settings = settings
        self._credentials = credentials
        self._hub = client(settings.url)
        self._tokens = client(settings.token_path) if settings.has_token_server else self._hub
        self.address = self._hub.address
        self.interrupted = threading.Event()

    def max_batch(self) -> int:
        return self._credentials.grant(self).max_batch

    def call(self, method: str, path: str, **options: Unpack[Options]) -> Reply:
        """Repeats the call with a new grant after a 401."""
        options.setdefault("seconds", self._settings.timeout)
        options["accept"] = (*options["accept"], HTTPStatus.UNAUTHORIZED)
        headers = options.get("headers", {})
        grant = self._credentials.grant(self)
        for tries_left in reversed(range(TRIES)):
            options["headers"] = {**headers, "Authorization": grant.authorization}
            reply = self._hub.request(method, path, **options)
            if reply.status != HTTPStatus.UNAUTHORIZED:
                if reply.status < 300 and _is_page(reply):  # a proxy's login page stores nothing
                    raise _not_a_hub(reply)
                return reply
            if not tries_left:
                break
            stale, grant = grant, self._credentials.renew(self, grant)
            if grant == stale:  # the same password would only be refused again
                break
        raise reply.trouble()

    def ask_for_token(self, authorization: str) -> _TokenReply:
        settings = self._settings
        form = {"grant_type": "client_credentials"}
        if settings.scope:
            form["scope"] = settings.scope
        refused = (HTTPStatus.BAD_REQUEST, HTTPStatus.FORBIDDEN)
        with as_outage(settings.token_path):
            reply = self._tokens.request(
                "POST",
                "" if settings.has_token_server else settings.token_path,
                headers={
                    "Authorization": authorization,
                    "Content-Type": "application/x-www-form-urlencoded",
                },
                body=urlencode(form).encode(),
                accept=(HTTPStatus.OK, *refused),
                seconds=settings.timeout,
                max_bytes=TOKEN_BYTES,
            )
        if reply.status in refused:
            raise WRONG_CREDENTIALS(address=reply.address, detail=reply.trouble().problem.detail)
        try:
            return msgspec.json.decode(reply.body, type=_TokenReply, strict=False)
        except (ValueError, RecursionError):
            raise _not_a_hub(reply) from None

    def interrupt(self) -> None:
        self.interrupted.set()
        self._hub.interrupt()
        self._tokens.interrupt()

    def close(self) -> None:
        self.interrupted.set()
        self._hub.close()
        self._tokens.close()


@contextmanager
def as_outage(path: str) -> Iterator[None]:
    """Around a call that carries no message, so that no message can be at fault for it."""
    try:
        yield
    except Trouble as trouble:
        problem = trouble.problem
        if problem.kind is Kind.OUTAGE:
            raise
        params = problem.params | {"path": path}
        raise Trouble(Problem(Kind.OUTAGE, HUB_FAILS.code, params, problem.detail)) from None


def _is_page(reply: Reply) -> bool:
    """Whether it is a web page, and not a message that happens to be one."""
    if "Delivery-Id" in reply.headers or "html" not in reply.headers.get("Content-Type", ""):
        return False
    start = reply.body.lstrip()[:16].lower()
    return start.startswith(b"<" if reply.redirected else (b"<!doctype html", b"<html"))


def _not_a_hub(reply: Reply) -> Trouble:
    return NOT_A_HUB(address=reply.address, path=reply.path)
