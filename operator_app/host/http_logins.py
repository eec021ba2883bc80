"""The ways in which an HTTP client logs in. One login serves any number of clients and threads."""

import base64
import math
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Annotated, Any, Literal, Protocol
from urllib.parse import urlencode

import msgspec
from msgspec import Meta, Struct

from operator_app.core.causes import http as causes
from operator_app.core.problems import Problem, Trouble
from operator_app.host.http_reply import Reply, as_outage
from operator_app.host.secrets import hide, hide_token

RENEW_AT = 0.9  # of a token's life

Secret = Callable[[], str]  # asked at each login, as the operator may have corrected it


def basic(user: str, password: str) -> str:
    """An Authorization header, in UTF-8."""
    credentials = base64.b64encode(f"{user}:{password}".encode()).decode()
    hide(credentials)
    return f"Basic {credentials}"


@dataclass(frozen=True, repr=False)
class Credentials:
    """What a login adds to each request."""

    headers: Mapping[str, str] = field(default_factory=dict)
    params: Mapping[str, str] = field(default_factory=dict)
    renew_at: float = math.inf
    token_reply: Mapping[str, Any] = field(default_factory=dict)  # all that came with a token


class Caller(Protocol):
    """What a login needs of the client that asks for it."""

    address: str
    is_interrupted: bool

    def post_form(self, url: str, authorization: str, form: bytes, seconds: float) -> Reply: ...


class Login(ABC):
    """Keeps the current credentials. One thread renews them, and the others share the result."""

    def __init__(self) -> None:
        self._renewing = threading.Lock()
        self._current: Credentials | None = None
        self._failure: Problem | None = None

    def credentials(self, caller: Caller) -> Credentials:
        current = self._current
        if current and time.monotonic() < current.renew_at:
            return current
        return self.renew(caller, current)

    def log_in_again(self, caller: Caller) -> Credentials:
        return self.renew(caller, self._current)

    def renew(self, caller: Caller, stale: Credentials | None) -> Credentials:
        earlier_failure = self._failure
        while not self._renewing.acquire(timeout=0.05):
            if caller.is_interrupted:
                raise causes.CALL_INTERRUPTED(address=caller.address)
        try:
            if self._current and self._current is not stale:
                return self._current
            if self._failure and self._failure is not earlier_failure:
                raise Trouble(self._failure)
            self._current = None
            self._current = self._log_in(caller)
            return self._current
        except Trouble as trouble:
            if not caller.is_interrupted:
                self._failure = trouble.problem
            raise
        finally:
            self._renewing.release()

    @abstractmethod
    def _log_in(self, caller: Caller) -> Credentials: ...


class BasicLogin(Login):
    def __init__(self, user: str, password: Secret) -> None:
        super().__init__()
        self._user = user
        self._password = password

    def _log_in(self, caller: Caller) -> Credentials:
        return Credentials({"Authorization": basic(self._user, self._password())})


class KeyLogin(Login):
    """Sends a fixed key under a name, as a header or in the query."""

    def __init__(
        self, name: str, key: Secret, place: Literal["header", "query"] = "header", prefix: str = ""
    ) -> None:
        super().__init__()
        self._name = name
        self._key = key
        self._place = place
        self._prefix = prefix

    def _log_in(self, caller: Caller) -> Credentials:
        hide(key := self._key().strip())
        named = {self._name: self._prefix + key}
        return Credentials(params=named) if self._place == "query" else Credentials(named)


class BearerLogin(KeyLogin):
    def __init__(self, token: Secret) -> None:
        super().__init__("Authorization", token, prefix="Bearer ")


class _Token(Struct):
    access_token: Annotated[str, Meta(pattern=r"^\s*[!-~]+\s*\Z")]
    expires_in: float | None = None


class OAuthLogin(Login):
    """Gets tokens with OAuth 2.0 client credentials, and renews each before it expires."""

    def __init__(
        self,
        token_url: str,  # a whole address, or a path that continues the client's
        client_id: str,
        secret: Secret,
        scope: str = "",
        seconds: float = 60.0,
    ) -> None:
        super().__init__()
        self._token_url = token_url
        self._client_id = client_id
        self._secret = secret
        self._form = {"grant_type": "client_credentials"} | ({"scope": scope} if scope else {})
        self._seconds = seconds

    def _log_in(self, caller: Caller) -> Credentials:
        authorization, form = basic(self._client_id, self._secret()), urlencode(self._form).encode()
        asked = time.monotonic()
        reply = caller.post_form(self._token_url, authorization, form, self._seconds)
        if reply.status in (HTTPStatus.BAD_REQUEST, HTTPStatus.FORBIDDEN):
            detail = reply.trouble().problem.detail
            raise causes.WRONG_CREDENTIALS(address=reply.address, detail=detail)
        if reply.status != HTTPStatus.OK:
            with as_outage(causes.TOKEN_SERVER_FAILS, reply.path):
                raise reply.trouble()
        try:
            fields = msgspec.json.decode(reply.body)
            token = msgspec.convert(fields, _Token, strict=False)
        except (ValueError, RecursionError):
            raise causes.NO_TOKEN(address=reply.address, path=reply.path) from None
        hide_token(text := token.access_token.strip())
        renew_at = asked + RENEW_AT * (token.expires_in or math.inf)
        return Credentials({"Authorization": f"Bearer {text}"}, {}, renew_at, fields)
