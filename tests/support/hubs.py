"""Hubs for tests, and channels to them."""

import subprocess
import sys
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import pytest

from operator_app.connectors.hub.settings import HubSettings
from operator_app.exchange.opening import open_channel
from operator_app.host.home import Home
from operator_app.host.secrets import Secrets
from operator_app.operations import hub as operations
from tests.support.foreign_hub import ForeignHub, secret_of
from tests.support.wire import closed_port


def hub_channel(folder, url, name, secret, **settings):
    home = Home.at(folder)
    secrets = Secrets(home)
    secrets.keep_in_memory("main", secret)
    return open_channel("main", HubSettings(url=url, client_id=name, **settings), home, secrets)


class HubProcess:
    """`hub serve` as a user runs it. Started again, it takes the same port."""

    def __init__(self, home):
        self.home = home
        self.url = None
        self.process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.kill()

    def start(self):
        port = urlsplit(self.url).port if self.url else 0
        command = [sys.executable, "-m", "operator_app", "--home", self.home, "hub", "serve"]
        self.process = subprocess.Popen([*command, "--port", str(port)], stdout=subprocess.PIPE)
        with self.process.stdout as output:
            self.url = output.readline().decode().strip()
        assert self.url.startswith("http://"), "the hub did not start"

    def kill(self):
        self.process.kill()
        self.process.wait()

    def add_client(self, name):
        return operations.add_client(self.home, name)

    def waiting(self):
        """How many deliveries have not been acknowledged."""
        return sum(client.waiting for client in operations.clients(self.home))


class HubLink:
    """Nodes "a" and "b" at one hub, as the channel contract wants them."""

    def __init__(self, folder, url, secrets):
        self.folder = folder
        self.url = url
        self.secrets = secrets

    def channel(self, name, **settings):
        return hub_channel(self.folder, self.url, name, self.secrets[name], **settings)

    def sender(self):
        return self.channel("a")

    def recipient(self):
        return self.channel("b")

    def unreachable(self):
        return hub_channel(self.folder, f"http://127.0.0.1:{closed_port()}", "a", "any secret")


@pytest.fixture
def bundled_link(tmp_path):
    secrets = {name: operations.add_client(tmp_path / "hub", name) for name in "ab"}
    with operations.serving(tmp_path / "hub") as url:
        yield HubLink(tmp_path / "node", url, secrets)


@pytest.fixture
def foreign_hub():
    with ForeignHub("ab") as hub:
        yield hub


@pytest.fixture
def foreign_link(tmp_path, foreign_hub):
    return HubLink(tmp_path / "node", foreign_hub.url, {name: secret_of(name) for name in "ab"})


@pytest.fixture
def keep():
    """Closes what it is given when the test ends."""
    with ExitStack() as stack:
        yield lambda thing: stack.enter_context(closing(thing))
