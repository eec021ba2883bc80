"""Someone else's hub: one message a request, in memory, and as ill-mannered as a test asks.

It shares no code with the product. As a program: `python -m tests.support.foreign_hub DELAY NAME…`.
"""

import base64
import json
import random
import sys
import threading
import time
from collections import Counter, deque
from dataclasses import dataclass
from uuid import uuid4

from tests.support.wire import Answer, WireServer

MOVED = "/v2"
LOGIN_PAGE = Answer(200, b"<html>Please log in</html>", {"Content-Type": "text/html"})


@dataclass
class Quirks:
    """Each but the last two is the share of requests that meet it."""

    duplicate: float = 0.0
    reorder: float = 0.0
    expire_token: float = 0.0
    redirect: float = 0.0  # with 307, to the same endpoint elsewhere
    redirect_to_login: float = 0.0  # with 302, to a page that answers 200 and stores nothing
    drop_ack: float = 0.0
    lose_reply: float = 0.0  # the work is done, and the connection is closed
    cut_reply: float = 0.0
    delay: float = 0.0  # seconds for every request
    lease: float = 0.3  # seconds until an unacknowledged message comes again


def secret_of(name):
    return f"пароль-{name}"


class ForeignHub:
    def __init__(self, names, quirks=None, seed=0):
        self.quirks = quirks or Quirks()
        self.met = Counter()  # how often each quirk struck
        self.calls = Counter()  # by path
        self.intercept = lambda request: None  # may answer in the hub's place
        self.tokens = {}
        self._random = random.Random(seed)
        self._changed = threading.Condition()
        self._waiting = {name: deque() for name in names}
        self._leased = {}  # delivery id: when it ends, for whom, the message
        self._server = WireServer(self._answer)
        self.url = self._server.url

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._server.server_close()

    def add_client(self, name):
        self._waiting.setdefault(name, deque())
        return secret_of(name)

    def put(self, name, body):
        with self._changed:
            self._waiting[name].append(body)
            self._changed.notify_all()

    def waiting(self, name=None):
        """What one client, or any, has not acknowledged."""
        with self._changed:
            names = [name] if name else self._waiting
            leased = [body for _, owner, body in self._leased.values() if owner in names]
            return leased + [body for name in names for body in self._waiting[name]]

    def _strikes(self, quirk):
        share = getattr(self.quirks, quirk)
        if share and self._random.random() < share:
            self.met[quirk] += 1
            return True
        return False

    def _answer(self, request):
        if self.quirks.delay:
            time.sleep(self.quirks.delay)
        self.calls[request.path] += 1
        answer = self.intercept(request) or self._route(request)
        if self._strikes("lose_reply"):
            return []
        if self._strikes("cut_reply"):
            return [bytes(answer)[: -len(answer.body) // 2] if answer.body else b"HTTP/1."]
        return answer

    def _route(self, request):
        if request.path == "/login":
            return LOGIN_PAGE
        if self._strikes("redirect_to_login"):
            return Answer(302, headers={"Location": "/login"})
        if not request.path.startswith(MOVED) and self._strikes("redirect"):
            query = "".join(f"?{name}={value}" for name, value in request.query.items())
            return Answer(307, headers={"Location": f"{MOVED}{request.path}{query}"})
        endpoints = {
            "/token": self._token,
            "/send": self._send,
            "/receive": self._receive,
            "/ack": self._ack,
        }
        endpoint = endpoints.get(request.path.removeprefix(MOVED))
        if not endpoint:
            return Answer(404)
        name = self._who(request.headers.get("authorization", ""))
        return endpoint(name, request) if name else Answer(401)

    def _who(self, authorization):
        scheme, _, credentials = authorization.partition(" ")
        if scheme == "Basic":
            name, _, secret = base64.b64decode(credentials).decode().partition(":")
            return name if name in self._waiting and secret == secret_of(name) else None
        if self._strikes("expire_token"):
            self.tokens.pop(credentials, None)
        return self.tokens.get(credentials)

    def _token(self, name, request):
        if request.body != b"grant_type=client_credentials":
            return Answer.of_json({"error": "unsupported_grant_type"}, 400)
        self.tokens[token := uuid4().hex] = name
        return Answer.of_json({"access_token": token, "token_type": "Bearer", "expires_in": 3600})

    def _send(self, sender, request):
        if request.body.startswith(b"["):
            return Answer(415)
        addressed = b'"recipient"' in request.body and json.loads(request.body).get("recipient")
        for name in [addressed] if addressed else self._waiting.keys() - {sender}:
            for _ in range(1 + self._strikes("duplicate")):
                self.put(name, request.body)
        return Answer(202)

    def _receive(self, name, request):
        ends = time.monotonic() + float(request.query["timeout"])
        queue = self._waiting[name]
        with self._changed:
            while True:
                now = time.monotonic()
                for delivery, (lease_ends, owner, body) in reversed(list(self._leased.items())):
                    if lease_ends <= now:
                        del self._leased[delivery]
                        self._waiting[owner].appendleft(body)
                if queue:
                    break
                if now >= ends:
                    return Answer(self._random.choice([204, 408]))
                self._changed.wait(min(ends - now, self.quirks.lease))
            place = self._random.randrange(len(queue)) if self._strikes("reorder") else 0
            body = queue[place]
            del queue[place]
            self._leased[delivery := uuid4().hex] = (now + self.quirks.lease, name, body)
        return Answer(200, body, {"Delivery-Id": delivery, "Content-Type": "application/json"})

    def _ack(self, name, request):
        if not self._strikes("drop_ack"):
            with self._changed:
                self._leased.pop(json.loads(request.body)["delivery_id"], None)
        return Answer(204)


if __name__ == "__main__":
    with ForeignHub(sys.argv[2:], Quirks(delay=float(sys.argv[1]), lease=30)) as hub:
        print(hub.url, flush=True)
        sys.stdin.read()
