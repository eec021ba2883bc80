"""Secrets: from the environment, this process's memory or the OS keyring, and never in a text."""

import base64
import os
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar
from urllib.parse import quote

from operator_app.core.causes.home import NO_KEYRING, NO_SECRET
from operator_app.core.settings import secret_key
from operator_app.host.home import Home

KEYRING_PATIENCE = 30.0  # any keyring call can block on an unlock prompt
SHORTEST_HIDDEN = 4  # hiding shorter secrets would shred ordinary text
_T = TypeVar("_T")

_secrets: set[str] = set()
_tokens: deque[str] = deque(maxlen=256)


def hide(secret: str) -> None:
    """From now on `scrub` removes this secret, also in the spellings that URLs and reprs give."""
    if len(secret) >= SHORTEST_HIDDEN:
        encoded = secret.encode(errors="replace")
        spellings = (quote(encoded, safe=""), repr(secret)[1:-1], repr(encoded)[2:-1])
        _secrets.update((secret, *spellings, base64.b64encode(encoded).decode()))


def hide_token(token: str) -> None:
    """Like `hide`, for what expires: only the latest tokens are remembered."""
    if len(token) >= SHORTEST_HIDDEN:
        _tokens.append(token)


def scrub(text: str) -> str:
    for secret in sorted((*_secrets, *_tokens), key=len, reverse=True):
        text = text.replace(secret, "***")
    return text


def variable_of(name: str) -> str:
    return f"EXCHANGE_OPERATOR_SECRET_{secret_key(name)}"


class Secrets:
    """One home's secrets. Another home, a copy too, does not see them."""

    def __init__(self, home: Home) -> None:
        self._service = f"exchange-operator:{home.path}"
        self.in_memory: dict[str, str] = {}
        for variable, secret in os.environ.items():  # a handler can come by one before we ask
            if variable.startswith(variable_of("")):
                hide(secret)

    def find(self, name: str) -> str | None:
        """Raises Trouble if it would have to ask a keyring that is not there."""
        secret = os.environ.get(variable_of(name)) or self.in_memory.get(name)
        if not secret:
            import keyring  # slow to load, and most commands never need it

            secret = _patiently(name, lambda: keyring.get_password(self._service, name))
        if secret:
            hide(secret)
        return secret or None

    def get(self, name: str) -> str:
        secret = self.find(name)
        if secret is None:
            raise NO_SECRET(name=name, variable=variable_of(name))
        return secret

    def save(self, name: str, secret: str) -> None:
        import keyring

        hide(secret)
        _patiently(name, lambda: keyring.set_password(self._service, name, secret))
        self.in_memory.pop(name, None)

    def keep_in_memory(self, name: str, secret: str) -> None:
        hide(secret)
        self.in_memory[name] = secret


def _patiently(name: str, call: Callable[[], _T]) -> _T:
    result: Future[_T] = Future()

    def run() -> None:
        try:
            result.set_result(call())
        except Exception as error:  # each back end has errors of its own
            result.set_exception(error)

    threading.Thread(target=run, name="keyring", daemon=True).start()
    try:
        return result.result(KEYRING_PATIENCE)
    except Exception as error:
        raise NO_KEYRING(variable=variable_of(name), detail=scrub(str(error))) from None
