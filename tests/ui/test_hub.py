"""The engine's own hub and the upload, set up in the window with no terminal."""

import socket
import subprocess
import sys
import textwrap
from contextlib import closing

import pytest
import requests

from operator_app.connectors.commerceml.operations import upload
from operator_app.connectors.commerceml.settings import ExportSettings
from operator_app.connectors.commerceml.upload import UploadServer
from operator_app.connectors.hub import cycles
from operator_app.connectors.records import operations as records
from operator_app.core.problems import Trouble
from operator_app.exchange.workers.runtime import Runtime
from operator_app.host.secrets import Secrets
from operator_app.operations import hub_setup, settings
from operator_app.operations.node import Node
from tests.support.windows import cells


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture
def main(tmp_path):
    with Node.open(tmp_path / "main") as node:
        hub = {"address": "localhost", "host": "127.0.0.1", "port": free_port()}
        settings.update(node, {"node": "main", "hub": hub})
        yield node


@pytest.fixture
def branch(tmp_path):
    with Node.open(tmp_path / "branch") as node:
        yield node


def connects(node):
    settings.check_channel(node, "hub", node.settings.channels["hub"])


def test_an_office_joins_by_one_pasted_invitation(main, branch, window):
    hub_setup.switch_on(main, in_memory=True)
    user = window(main)
    page = user.go("hub")
    user.sees("The hub is stopped")
    user.shell.start_engine()
    user.sees("The hub runs at https://localhost:")
    user.click("Add an office…")
    user.qtbot.keyClicks(user.dialog.focusWidget(), "branch")
    user.click("Add")
    invitation = user.field("Invitation").text()
    user.screenshot("hub-invitation")
    user.click("Close")

    letter = "Hello!\n> " + "\r\n> ".join(textwrap.wrap(invitation, 60)) + "\nRegards"
    hub_setup.join(branch, letter, in_memory=True)
    assert branch.settings.node == "branch"

    def both_connect():
        try:
            connects(branch), connects(main)
        except Trouble:
            return False
        return True

    user.until(both_connect)
    user.until(lambda: [line[0] for line in cells(page.table)] == ["branch", "main"])
    user.screenshot("hub")


def test_a_restarted_hub_is_still_trusted_and_a_new_invitation_ends_the_old(main, branch):
    hub_setup.switch_on(main, in_memory=True)
    hub_setup.join(branch, hub_setup.invite(main, "branch"), in_memory=True)
    with closing(Runtime(main.store, main.secrets)) as runtime:
        [planned] = cycles.plan(runtime).values()
        with closing(planned.make()) as server:
            server.step()
            connects(branch)
        with closing(planned.make()) as server:
            server.step()
            connects(branch)
            invitation = hub_setup.invite(main, "branch", again=True)
            with pytest.raises(Trouble):
                connects(branch)
            hub_setup.join(branch, invitation, in_memory=True)
            connects(branch)
    assert [*branch.settings.channels] == ["hub"]


def test_a_cut_invitation_or_another_nodes_changes_nothing(main, branch, window):
    hub_setup.switch_on(main, in_memory=True)
    invitation = hub_setup.invite(main, "depot")
    before = settings.update(branch, {"node": "branch"})
    user = window(branch)
    user.menu("Join by an invitation…")
    for text, words in (
        (invitation[:-40] + "]", "not a whole invitation"),
        (invitation, "is for “depot”, but this is “branch”"),
    ):
        user.fill("Invitation", text)
        user.click("Join")
        user.sees(words)
    assert branch.settings == before


def test_1c_logs_in_with_what_switching_the_upload_on_gives(branch, tmp_path, monkeypatch):
    monkeypatch.setattr(upload, "is_loopback", lambda _: False)  # as for the network
    settings.update(branch, {"exports": {"upload": {"port": free_port()}}})
    login = upload.switch_on(branch, in_memory=True, host="127.0.0.1")
    upload.save_certificate(branch, trusted := tmp_path / "upload.crt")
    assert b"PRIVATE" not in trusted.read_bytes()
    exports = branch.settings.section(ExportSettings)
    with UploadServer(branch.store, exports, branch.secrets).http, requests.Session() as session:
        session.trust_env = False
        reply = session.get(
            f"{login.address}?type=catalog&mode=checkauth",
            auth=(login.user, login.password),
            verify=str(trusted),
        )
    assert login.address.startswith("https://")
    assert reply.text.startswith("success")


def test_the_page_says_who_lags_and_that_the_port_is_taken(main, window, monkeypatch):
    monkeypatch.setattr("operator_app.connectors.hub.ui.page.LAG_SECONDS", 0)
    hub_setup.switch_on(main, in_memory=True)
    hub_setup.invite(main, "branch")
    user = window(main)
    page = user.go("hub")
    with socket.create_server(("127.0.0.1", main.settings.hub.port)):
        user.shell.start_engine()
        user.sees(f"{main.settings.hub.port} on 127.0.0.1")
    user.sees("The hub runs at")
    (file := main.home.path / "tea.jsonl").write_text('{"type":"Tea","id":"1","data":{"a":1}}')
    records.import_file(main, file)
    user.until(lambda: cells(page.table)[0][1].startswith("Lags by"))
    assert cells(page.table)[0][2] == "1"


def test_commands_switch_the_hub_on_and_invite(tmp_path):
    def run(*words, **options):
        command = [sys.executable, "-m", "operator_app", "--home", tmp_path / "hub", "hub", *words]
        return subprocess.run(command, capture_output=True, encoding="utf-8", **options)

    assert "not switched on" in run("invite", "depot").stderr
    assert run("enable", "--address", "localhost").stdout == "https://localhost:8765\n"
    assert hub_setup.read_invitation(run("invite", "depot").stdout).name == "depot"
    assert "not a whole invitation" in run("join", input="hello").stderr


def test_the_window_gives_what_to_enter_in_1c(branch, window, monkeypatch):
    monkeypatch.setattr(Secrets, "save", Secrets.keep_in_memory)
    settings.update(branch, {"exports": {"upload": {"enabled": True, "port": free_port()}}})
    user = window(branch)
    user.go("settings", ("exports",))
    user.screenshot("upload-panel")
    user.click("Connect 1C…")
    user.click("Make a new password")
    assert user.field("Site address").text().startswith("http://127.0.0.1:")
    assert user.field("Password").text() == branch.secrets.get("upload")
    user.screenshot("upload-login")
