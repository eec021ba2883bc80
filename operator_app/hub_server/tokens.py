"""Access tokens. They live in memory only, so after a restart each client asks for a new one."""

import hmac
import secrets
from collections import defaultdict, deque
from typing import NamedTuple

from operator_app.core.clock import Clock
from operator_app.hub_server.clients import Clients, hash_of

TOKENS_A_CLIENT = 100  # one more ends the oldest


class _Token(NamedTuple):
    client: str
    secret_hash: bytes
    ends: float


class Tokens:
    """Issues tokens and knows whose they are. Only the server's event loop may call it."""

    def __init__(self, clients: Clients, seconds: int, clock: Clock) -> None:
        self.seconds = seconds
        self._clients = clients
        self._clock = clock
        self._tokens: dict[str, _Token] = {}
        self._issued: defaultdict[str, deque[str]] = defaultdict(deque)

    def accepts(self, client: str, secret: str) -> bool:
        return hmac.compare_digest(hash_of(secret), self._clients.secret_hash(client))

    def issue(self, client: str, secret: str) -> str:
        token = secrets.token_urlsafe()
        self._tokens[token] = _Token(client, hash_of(secret), self._clock.steady() + self.seconds)
        issued = self._issued[client]
        issued.append(token)
        if len(issued) > TOKENS_A_CLIENT:
            del self._tokens[issued.popleft()]
        return token

    def client_of(self, token: str) -> str | None:
        """None also once the client is removed or has a new secret, by whichever process."""
        found = self._tokens.get(token)
        if found is None or found.ends <= self._clock.steady():
            return None
        is_current = found.secret_hash == self._clients.secret_hash(found.client)
        return found.client if is_current else None
