"""The hub's four requests."""

import codecs
import logging
from typing import Annotated, TypeVar

import msgspec
from flask import Flask, Response, abort, jsonify, request
from msgspec import Meta, Raw, Struct
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from operator_app.core import envelope
from operator_app.core.problems import Trouble
from operator_app.host.http_server import client_has_left
from operator_app.host.logins import LoginLimiter
from operator_app.hub_server.deliveries import Deliveries
from operator_app.hub_server.messages import Posted
from operator_app.hub_server.tokens import Tokens

MAX_BATCH = 1000
LONGEST_POLL = 600
SMALL_BODY = 4096  # of any request but /send
_T = TypeVar("_T")

_log = logging.getLogger(__name__)


class _Poll(Struct):
    timeout: Annotated[float, Meta(ge=0)] = 25.0
    max: Annotated[int, Meta(ge=1)] | None = None


class _Ack(Struct):
    delivery_id: str


class _Endpoints:
    def __init__(self, tokens: Tokens, deliveries: Deliveries, logins: LoginLimiter) -> None:
        self._tokens = tokens
        self._deliveries = deliveries
        self._logins = logins

    def token(self) -> Response:
        request.max_content_length = SMALL_BODY
        login = request.authorization
        name, secret = (login.username or "", login.password or "") if login else ("", "")
        address = request.remote_addr or ""
        if not self._logins.attempt(address, name, lambda: self._tokens.accepts(name, secret)):
            return _oauth(401, error="invalid_client")
        if request.form.get("grant_type", "client_credentials") != "client_credentials":
            return _oauth(400, error="unsupported_grant_type")
        return _oauth(
            200,
            access_token=self._tokens.issue(name, secret),
            token_type="Bearer",
            expires_in=self._tokens.seconds,
            max_batch=MAX_BATCH,
        )

    def send(self) -> Response:
        client = self._client()
        body = request.get_data().removeprefix(codecs.BOM_UTF8)
        bodies = [body]
        if request.mimetype == envelope.BATCH_MEDIA_TYPE:
            batch = _decode(body, list[Raw])
            if len(batch) > MAX_BATCH:
                abort(413, f"A batch holds at most {MAX_BATCH} envelopes.")
            bodies = [bytes(each) for each in batch]
        self._deliveries.post([_posted(client, body) for body in bodies])
        return Response(status=204)

    def receive(self) -> Response:
        client = self._client()
        try:
            poll = msgspec.convert(request.args.to_dict(), _Poll, strict=False)
        except msgspec.ValidationError as error:
            abort(400, str(error))
        delivery = self._deliveries.poll(
            client,
            request.headers.get("Receiver-Id", ""),
            min(poll.max or 1, MAX_BATCH),
            min(poll.timeout, LONGEST_POLL),
            lambda: not client_has_left() and self._client_or_none() == client,
        )
        if delivery is None:
            return Response(status=204)
        headers = {"Delivery-Id": delivery.id, "Cache-Control": "no-store"}
        if poll.max is None:
            return Response(delivery.bodies[0], 200, headers, content_type=envelope.MEDIA_TYPE)
        batch = b"[%b]" % b",".join(delivery.bodies)
        return Response(batch, 200, headers, content_type=envelope.BATCH_MEDIA_TYPE)

    def ack(self) -> Response:
        request.max_content_length = SMALL_BODY
        client = self._client()
        self._deliveries.acknowledge(client, _decode(request.get_data(), _Ack).delivery_id)
        return Response(status=204)

    def _client_or_none(self) -> str | None:
        login = request.authorization
        return self._tokens.client_of(login.token) if login and login.token else None

    def _client(self) -> str:
        if client := self._client_or_none():
            return client
        raise Unauthorized("Ask for a new token.", www_authenticate=WWWAuthenticate("bearer"))


def make_app(tokens: Tokens, deliveries: Deliveries, logins: LoginLimiter) -> Flask:
    app = Flask(__name__, static_folder=None)
    endpoints = _Endpoints(tokens, deliveries, logins)
    app.post("/token")(endpoints.token)
    app.post("/send")(endpoints.send)
    app.get("/receive")(endpoints.receive)
    app.post("/ack")(endpoints.ack)
    app.register_error_handler(Trouble, _out_of_service)
    return app


def _posted(client: str, body: bytes) -> Posted:
    try:
        event = envelope.parse(body)
    except Trouble as trouble:
        abort(400, str(trouble))
    if event.source != client:
        abort(
            403,
            f"The client “{client}” cannot send as “{event.source}”. "
            "Add a client with the node's name to the hub, and use that one.",
        )
    return Posted(client, event.recipient or None, event.key, body)


def _decode(body: bytes, shape: type[_T]) -> _T:
    try:
        return msgspec.json.decode(body, type=shape)
    except (ValueError, RecursionError) as error:
        abort(400, str(error))


def _oauth(status: int, **fields: object) -> Response:
    response = jsonify(fields)
    response.status_code = status
    response.headers["Cache-Control"] = "no-store"
    if status == Unauthorized.code:
        response.headers["WWW-Authenticate"] = 'Basic realm="hub", charset="UTF-8"'
    return response


def _out_of_service(trouble: Trouble) -> Response:
    _log.error("%s", trouble)
    return Response("The hub cannot use its database.", 503, mimetype="text/plain")
