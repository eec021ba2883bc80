"""The last release, installed for real by `.ci/released`, and homes that it alone touches."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import tomli_w

from operator_app.core.settings.root import secret_key
from tests.support.waiting import until

PROGRAM_VARIABLE = "EXCHANGE_OPERATOR_TEST_RELEASED"


@pytest.fixture
def released_program():
    program = os.environ.get(PROGRAM_VARIABLE)
    if not program:
        pytest.skip(f"{PROGRAM_VARIABLE} is not set")
    return program


def _content(data):
    return {"deleted": True} if data is None else {"data": data}


class CommandHome:
    """A home that is driven only by a program's commands, since our code would upgrade it."""

    def __init__(self, path, *program):
        self.program = program
        self.path = Path(path)
        self.environment = dict(os.environ)
        if program[0] != sys.executable:  # an installed program must not find this checkout's code
            self.environment.pop("PYTHONPATH", None)
        self._children = []

    def __enter__(self):
        self.path.mkdir(exist_ok=True)
        return self

    def __exit__(self, *_):
        for child in self._children:
            with child:
                child.kill()

    def set_secret(self, name, secret):
        self.environment[f"EXCHANGE_OPERATOR_SECRET_{secret_key(name)}"] = secret

    def spawn(self, *arguments, **options):
        command = [*map(str, (*self.program, "--home", self.path, *arguments))]
        self._children.append(subprocess.Popen(command, env=self.environment, **options))
        return self._children[-1]

    def call(self, *arguments, status=0):
        pipe = subprocess.PIPE
        child = self.spawn(*arguments, stdout=pipe, stderr=pipe, encoding="utf-8")
        stdout, stderr = child.communicate(timeout=100)
        assert status in (None, child.returncode), f"exit {child.returncode}\n{stdout}\n{stderr}"
        return stdout

    def configure(self, **tables):
        file = self.path / "given.toml"
        file.write_text(tomli_w.dumps(tables), "utf-8")
        self.call("settings", "import", file)

    def join(self, url, name, secret):
        self.set_secret("main", secret)
        self.configure(node=name, channels={"main": {"kind": "hub", "url": url, "client_id": name}})

    def run_until_idle(self):
        self.call("run", "--until-idle")

    def start(self):
        self.spawn("run")
        until(lambda: json.loads(self.call("status", "--json", status=None))["running"])

    def serve_hub(self):
        """Returns the hub's address."""
        server = self.spawn("hub", "serve", "--port", 0, stdout=subprocess.PIPE, encoding="utf-8")
        return server.stdout.readline().strip()

    def add_client(self, name):
        return self.call("hub", "add-client", name).strip()

    def save(self, *records):
        """Takes (type, id, data), with None for data to delete."""
        file = self.path / "given.jsonl"
        lines = (
            json.dumps({"type": type, "id": id, **_content(data)}) for type, id, data in records
        )
        file.write_text("\n".join(lines), "utf-8")
        self.call("records", "import", file)

    def records(self):
        lines = map(json.loads, self.call("records", "export").splitlines())
        return {(line["type"], line["id"]): line["data"] for line in lines}
