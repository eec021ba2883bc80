import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from operator_app.cli import _root
from operator_app.core.causes.home import NO_SECRET
from operator_app.core.states import Queue, State
from operator_app.exchange import alerts as concerns
from operator_app.operations import errors, overview
from operator_app.store.health import Role
from operator_app.store.locks import OVERDUE, Owner
from tests.support.foreign_hub import ForeignHub
from tests.support.stepped import envelope


@pytest.fixture
def call(shop):
    def run(*arguments, status=0):
        result = CliRunner().invoke(_root, ["--home", str(shop.store.home.path), *arguments])
        assert result.exit_code == status, result.output
        return result.stdout + result.stderr

    return run


def take_down(shop):
    shop.runtime.breaker("main", Role.SEND).failed(NO_SECRET.problem(name="main", variable="X"))


def test_a_backlog_is_fine_and_json_has_every_state(shop, call):
    shop.save("Item", "1", {})
    shop.receive(envelope("2", {}))
    found = json.loads(call("status", "--json"))
    assert found["changes"] == 1
    assert found["outbox"] == dict.fromkeys(State, 0)
    assert found["inbox"] == dict.fromkeys(State, 0) | {"pending": 1}
    assert (found["fine"], found["running"], found["troubles"]) == (True, False, [])


def test_a_stopped_engine_is_trouble_only_if_it_is_expected_to_run(call):
    assert "engine: stopped" in call("status")
    call("status", "--expect-running", status=1)


def test_a_failure_exits_with_1_also_with_a_note(shop, call):
    shop.apply(b"{")
    assert "Failed messages: 1" in call("status", status=1)
    errors.set_note(shop.node, errors.groups(shop.node)[0].signature, "Known")
    found = json.loads(call("status", "--json", status=1))
    assert (found["failed"], found["failed_without_note"]) == (1, 0)


def test_a_channel_that_is_down_is_trouble_until_it_is_paused(shop, call):
    take_down(shop)
    assert "main: No secret is saved" in call("status", status=1)
    call("channels", "pause", "main")
    assert "channel main: paused" in call("status")
    assert "is paused" in call("channels", "run", "main", status=2)
    call("channels", "resume", "main")
    assert json.loads(call("channels", "list", "--json"))["problem"]["code"] == "no_secret"


@pytest.mark.parametrize("command", ["check", "run", "pause", "resume"])
def test_an_unknown_channel_is_named(call, command):
    assert "There is no channel “mian”" in call("channels", command, "mian", status=2)


def test_check_tries_every_channel(shop, call, monkeypatch):
    with ForeignHub(["shop"]) as hub:
        shop.configure(channels={"good": {"kind": "hub", "url": hub.url, "client_id": "shop"}})
        monkeypatch.setenv("EXCHANGE_OPERATOR_SECRET_GOOD", hub.add_client("shop"))
        monkeypatch.setenv("EXCHANGE_OPERATOR_SECRET_MAIN", "any secret")
        said = call("channels", "check", status=1)
        assert call("channels", "check", "good") == "good: works\n"
    assert "main: Nothing answers at http://127.0.0.1:9" in said
    assert "good: works" in said


def test_prometheus_text_has_the_counts_and_escapes_its_labels(shop, call):
    shop.configure(node='ООО "Чай"\\')
    shop.apply(b"{")
    take_down(shop)
    lines = call("status", "--prometheus", status=1).splitlines()
    node = r'node="ООО \"Чай\"\\"'
    assert f'exchange_operator_messages{{{node},queue="inbox",state="failed"}} 1' in lines
    assert f'exchange_operator_down{{{node},name="main"}} 1' in lines
    assert f"exchange_operator_running{{{node}}} 0" in lines


def test_work_is_overdue_only_while_its_engine_lives(shop):
    shop.receive(envelope("1", {}))
    shop.store.claims.claim(Queue.INBOX, Owner("run", "inbox 1"), 1)
    assert not concerns.find(shop.store, running=True)
    shop.clock.advance(OVERDUE + 1)
    assert [each.key for each in concerns.find(shop.store, running=True)] == ["overdue"]
    assert not concerns.find(shop.store, running=False)


def test_history_sums_the_work_and_carries_a_backlog_on(shop):
    shop.apply(envelope("1", {}), b"{")
    shop.store.metrics.sample({Queue.INBOX: 5, Queue.OUTBOX: 2})
    shop.clock.advance(120)
    shop.store.metrics.sample({Queue.INBOX: 0})
    slices = overview.history(shop.node, 4, 1)
    found = [(each.received, each.failed, each.backlog) for each in slices]
    assert found == [(0, 0, 0), (1, 1, 7), (0, 0, 7), (0, 0, 2)]


def test_status_loads_no_heavy_library(shop):
    arguments = ["-X", "importtime", "-m", "operator_app", "--home", shop.store.home.path, "status"]
    log = subprocess.run([sys.executable, *arguments], capture_output=True, text=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "apsw" in loaded
    assert not loaded & {"PySide6", "apprise", "filelock", "keyring", "peewee", "requests"}
