"""The bundled hub in this process, and clients that call it with plain requests."""

import pytest
import requests

from operator_app.core import envelope
from operator_app.core.clock import Clock
from operator_app.host.home import Home
from operator_app.hub_server.server import serve
from operator_app.hub_server.settings import HubService
from operator_app.operations import hub as operations
from tests.support.channels import outgoing


class ShiftedClock(Clock):
    shift = 0.0

    def now(self):
        return super().now() + self.shift

    def steady(self):
        return super().steady() + self.shift


class Client:
    def __init__(self, url, name, secret):
        self.url = url
        self.name = name
        self.secret = secret
        self.token = self.log_in().json()["access_token"]

    def call(self, method, path, headers=None, **options):
        with requests.Session() as session:
            session.trust_env = False
            return session.request(method, self.url + path, headers=headers, **options)

    def log_in(self, secret=None):
        auth = (self.name.encode(), secret or self.secret)
        return self.call("POST", "/token", auth=auth, data={"grant_type": "client_credentials"})

    def ask(self, method, path, headers=None, **options):
        headers = {"Authorization": f"Bearer {self.token}"} | (headers or {})
        return self.call(method, path, headers, **options)

    def post(self, body, media_type=envelope.MEDIA_TYPE):
        return self.ask("POST", "/send", {"Content-Type": media_type}, data=body)

    def send(self, id, key="1", **attributes):
        body = outgoing(key, source=self.name, id=id, **attributes).body
        assert self.post(body).status_code == 204

    def receive(self, receiver="0", timeout=0, max=100):
        """The ids delivered, and the delivery's."""
        params = {"timeout": timeout, "max": max}
        reply = self.ask("GET", "/receive", {"Receiver-Id": receiver}, params=params)
        assert reply.status_code in (200, 204)
        events = reply.json() if reply.content else []
        return [event["id"] for event in events], reply.headers.get("Delivery-Id")

    def ack(self, delivery):
        assert self.ask("POST", "/ack", json={"delivery_id": delivery}).status_code == 204

    def drain(self):
        ids, delivery = self.receive()
        if delivery:
            self.ack(delivery)
        return ids


@pytest.fixture
def clock():
    return ShiftedClock()


@pytest.fixture
def join(tmp_path, clock):
    with serve(Home.at(tmp_path), HubService(), clock) as url:
        yield lambda name, **limits: Client(
            url, name, operations.add_client(tmp_path, name, **limits)
        )
