import json
import sys

import pytest
import trustme
from click.testing import CliRunner

from operator_app.cli import _root
from operator_app.operations import hub as operations
from tests.support.channels import Reader, outgoing
from tests.support.hubs import HubLink, HubProcess


@pytest.fixture
def hub(tmp_path):
    def run(*words, **options):
        return CliRunner().invoke(
            _root, ["--home", str(tmp_path / "hub"), "hub", *words], **options
        )

    return run


def test_what_the_hub_took_survives_its_death_and_channels_go_on(hub, tmp_path, keep):
    with HubProcess(tmp_path / "hub") as process:
        secrets = {name: hub("add-client", name).stdout.strip() for name in "ab"}
        link = HubLink(tmp_path / "node", process.url, secrets)
        sender, reader = keep(link.sender()), keep(Reader(link.recipient()))
        batch = [outgoing() for _ in range(3)]
        assert sender.send(batch[:2]) == [None, None]
        reader.take(2, commit=False)

        process.kill()
        assert sender.send(batch[2:])[0].code == "no_connection"
        process.start()

        assert sender.send(batch[2:]) == [None]
        assert [each.body for each in reader.take(3)] == [each.body for each in batch]
        assert process.waiting() == 0


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no gentle way to terminate")
def test_the_hub_ends_cleanly_when_it_is_terminated(tmp_path):
    with HubProcess(tmp_path) as hub:
        hub.process.terminate()

        assert hub.process.wait(20) == 0


def test_a_channel_reaches_the_hub_over_tls(tmp_path, keep):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    issued = authority.issue_cert("127.0.0.1")
    issued.cert_chain_pems[0].write_to_path(certificate := tmp_path / "hub.pem")
    issued.private_key_pem.write_to_path(key := tmp_path / "hub.key")
    secrets = {name: operations.add_client(tmp_path, name) for name in "ab"}

    with operations.serving(tmp_path, certificate=certificate, key=key) as url:
        link = HubLink(tmp_path, url, secrets)
        assert keep(link.sender()).send([outgoing()])[0].code == "untrusted_certificate"
        assert keep(link.channel("a", ca_file="ca.pem")).send([outgoing()]) == [None]
        assert len(keep(Reader(link.channel("b", ca_file="ca.pem"))).take(1)) == 1


def test_a_secret_is_replaced_only_on_purpose(hub):
    first = hub("add-client", "shop")

    again = hub("add-client", "shop")
    replaced = hub("add-client", "shop", "--new-secret")

    assert (again.exit_code, again.stdout) == (2, "")
    assert "--new-secret" in again.stderr
    assert replaced.exit_code == 0
    assert replaced.stdout != first.stdout


@pytest.mark.parametrize("name", ["", "a:b", " shop", "two\nlines", "x" * 201])
def test_a_name_that_could_not_log_in_is_refused(hub, name):
    assert hub("add-client", name).exit_code == 2
    assert hub("list-clients").stdout == ""


def test_a_clients_types_are_given_changed_and_listed(hub):
    added = hub("add-client", "market", "--sends", "Order", "--receives", "Catalog.*, Price")
    assert added.exit_code == 0
    assert (
        hub("list-clients").stdout == "market: 0 waiting; sends Order; receives Catalog.*, Price\n"
    )

    assert hub("limit-client", "market", "--sends", "none").exit_code == 0
    assert hub("limit-client", "market", "--receives", "*").exit_code == 0
    assert hub("add-client", "market", "--new-secret").exit_code == 0

    for wrong in (["market"], ["nobody", "--sends", "A"], ["market", "--sends", "A,,B"]):
        assert hub("limit-client", *wrong).exit_code == 2
    assert hub("list-clients").stdout == "market: 0 waiting; sends none\n"


def test_a_limit_drops_waiting_messages_only_when_confirmed(hub, bundled_link, keep):
    keep(bundled_link.sender()).send([outgoing(), outgoing(type="Price")])

    assert hub("limit-client", "b", "--receives", "Price", input="n\n").exit_code == 1
    assert "b: 2 waiting\n" in hub("list-clients").stdout
    assert hub("limit-client", "b", "--receives", "Price", input="y\n").exit_code == 0
    assert "b: 1 waiting; receives Price\n" in hub("list-clients").stdout


def test_a_client_with_waiting_messages_is_removed_only_when_confirmed(hub, bundled_link, keep):
    keep(bundled_link.sender()).send([outgoing(), outgoing(recipient="typo")])

    assert hub("remove-client", "b", input="n\n").exit_code == 1
    assert hub("list-clients").stdout.splitlines() == [
        "a: 0 waiting",
        "b: 1 waiting",
        "'typo' (not added): 1 waiting",
    ]
    assert hub("remove-client", "b", input="y\n").exit_code == 0
    assert hub("remove-client", "typo", "--yes").exit_code == 0
    assert hub("remove-client", "b").exit_code == 2
    listed = json.loads(hub("list-clients", "--json").stdout)
    assert listed == {
        "name": "a",
        "added": True,
        "waiting": 0,
        "sends": ["*"],
        "receives": ["*"],
        "waiting_since": None,
    }
