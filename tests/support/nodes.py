"""Real nodes: a home that is driven through the command line, in processes of its own."""

import os
import subprocess
import sys
from pathlib import Path

from operator_app.api import Exchange
from operator_app.core import codec
from operator_app.core.settings.root import secret_key
from operator_app.exchange.workers.runtime import Runtime
from operator_app.operations import settings
from operator_app.operations.node import Node
from tests.support.stepped import take_in
from tests.support.waiting import until

_BUILT = os.environ.get("EXCHANGE_OPERATOR_TEST_PROGRAM")  # such as the desktop build's command
PROGRAM = [_BUILT] if _BUILT else [sys.executable, "-m", "operator_app"]


class RealNode:
    """`with RealNode(tmp_path / "a") as a:` is a node named "a". Its engines die with it."""

    def __init__(self, path, **tables):
        self.path = Path(path)
        self.name = self.path.name
        self.node = Node.open(self.path)
        self.store = self.node.store
        self.environment = {}
        self.engine = None
        self.configure(node=self.name, retry={"first_delay": 0.01})
        self.configure(**tables)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self.node.close()

    def configure(self, **tables):
        settings.update(self.node, tables)

    def set_secret(self, name, secret):
        self.environment[f"EXCHANGE_OPERATOR_SECRET_{secret_key(name)}"] = secret
        self.node.secrets.keep_in_memory(name, secret)

    def join(self, hub, channel="main", **options):
        """`hub` is anything with `.url` and `.add_client(name)`."""
        self.set_secret(channel, hub.add_client(self.name))
        table = {"kind": "hub", "url": hub.url, "client_id": self.name, **options}
        self.configure(channels={channel: table})
        return self

    def use_handlers(self, source):
        (self.path / "handlers.py").write_text(source, "utf-8")
        self.configure(handlers={"files": ["handlers.py"]})

    def spawn(self, *arguments, **options):
        command = [*PROGRAM, "--home", self.path, *arguments]
        return subprocess.Popen([*map(str, command)], env=os.environ | self.environment, **options)

    def call(self, *arguments, status=0, input=None, timeout=100):
        """Runs a command to its end, and checks its exit status unless that is None."""
        pipe = subprocess.PIPE
        with self.spawn(
            *arguments, stdin=pipe, stdout=pipe, stderr=pipe, encoding="utf-8"
        ) as child:
            try:
                stdout, stderr = child.communicate(input, timeout)
            finally:
                child.kill()
        assert status in (None, child.returncode), f"exit {child.returncode}\n{stdout}\n{stderr}"
        return subprocess.CompletedProcess(arguments, child.returncode, stdout, stderr)

    def run_until_idle(self, status=0):
        return self.call("run", "--until-idle", status=status)

    def start(self):
        self.engine = self.spawn("run")
        until(lambda: self.engine.poll() is not None or self.node.engine.report())
        assert self.engine.poll() is None
        return self.engine

    def stop(self):
        self.call("stop")
        assert self.engine.wait(30) == 0

    def kill(self):
        if self.engine:
            self.engine.kill()
            self.engine.wait()

    def save(self, *records):
        """Takes (type, id, data), with None for data to delete."""
        with Exchange(self.path) as exchange:
            exchange.save_many(records)

    def receive(self, *bodies):
        self.receive_all(bodies)

    def receive_all(self, bodies):
        take_in(Runtime(self.store, self.node.secrets), bodies)
        self.node.engine.wake()

    def records(self):
        return {(type, id): codec.decode(json) for type, id, json in self.store.records.all()}

    def counts(self, queue):
        """The states that have messages, such as {"done": 3}."""
        return {str(state): n for state, n in self.store.queues.counts()[queue].items() if n}
