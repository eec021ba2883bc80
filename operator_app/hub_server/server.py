"""Puts the hub together, and runs it in threads of its own."""

import logging
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

import filelock

from operator_app.core.causes.http import HUB_RUNS
from operator_app.core.clock import Clock
from operator_app.core.problems import Trouble
from operator_app.host.home import Home
from operator_app.host.http_server import HttpServer
from operator_app.host.login_limiter import LoginLimiter
from operator_app.hub_server.clients import Clients
from operator_app.hub_server.deliveries import Deliveries
from operator_app.hub_server.messages import Messages
from operator_app.hub_server.protocol import Endpoints
from operator_app.hub_server.schema import open_database
from operator_app.hub_server.service import ServiceMessages
from operator_app.hub_server.settings import HubService
from operator_app.hub_server.tokens import Tokens
from operator_app.hub_server.workers import Workers

PURGE_SECONDS = 600
DAY_SECONDS = 86400

_log = logging.getLogger(__name__)


@contextmanager
def serve(home: Home, service: HubService, clock: Clock) -> Iterator[str]:
    """Gives the hub's address once it listens."""
    with ExitStack() as stack:
        try:
            stack.enter_context(filelock.FileLock(home.path / "hub.lock", timeout=0))
        except filelock.Timeout:
            raise HUB_RUNS() from None
        database = stack.enter_context(closing(open_database(home)))
        messages = Messages(database, clock)
        clients = Clients(database)
        workers = stack.enter_context(closing(Workers()))
        endpoints = Endpoints(
            clients,
            Tokens(clients, service.token_seconds, clock),
            messages,
            Deliveries(messages, workers, clock),
            ServiceMessages(database, clients, workers, clock),
            workers,
            LoginLimiter(clock),
            home.path,
        )
        server = HttpServer(
            endpoints.app(),
            service.host,
            service.port,
            certificate=service.certificate,
            key=service.key,
        )
        stack.enter_context(server)
        stack.enter_context(_purging(messages, service.keep_days * DAY_SECONDS))
        yield server.url


@contextmanager
def _purging(messages: Messages, keep_seconds: float) -> Iterator[None]:
    stopping = threading.Event()

    def run() -> None:
        while not stopping.is_set():
            try:
                messages.purge(keep_seconds, stopping)
            except Trouble as trouble:
                _log.error("%s", trouble)
            stopping.wait(PURGE_SECONDS)

    thread = threading.Thread(target=run, name="hub-purge")
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()
