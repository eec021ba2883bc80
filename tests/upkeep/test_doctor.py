"""`doctor` and the support file."""

import zipfile

from operator_app.core import codec
from operator_app.operations import doctor, support
from tests.support.nodes import RealNode
from tests.support.stepped import envelope
from tests.support.upkeep import tear
from tests.support.wire import closed_port

QUOTING = """
from operator_app.api import Refuse, inbound

@inbound("*")
def take(message, context):
    import logging
    logging.getLogger("mine").warning("got %s", message.data)
    raise (Refuse if message.type == "Refused" else ValueError)(f"bad:\\n{message.data}")
"""


def faults(findings):
    return {(it.part, it.name): it.outcome.code for it in findings if not it.is_fine}


def texts_in(file):
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_a_sound_home_passes_and_loses_no_message_by_it(real, hub):
    real.join(hub).use_handlers("")
    hub.put("shop", envelope("1", {}))
    findings = [codec.decode(line) for line in real.call("doctor", "--json").stdout.splitlines()]
    parts = ["database", "disk", "backup", "keyring", "handlers", "channel"]
    assert [it["part"] for it in findings if it["fine"]] == parts
    assert hub.waiting("shop")


def test_each_fault_is_named_with_its_part(real, monkeypatch):
    away = {"kind": "hub", "url": f"http://127.0.0.1:{closed_port()}", "client_id": "shop"}
    real.configure(channels={"away": away, "keyless": away}, upkeep={"least_free_mb": 2**30})
    real.configure(system={"kind": "sql", "url": "sqlite:///absent.db"})
    real.use_handlers("def broken(")
    monkeypatch.setenv("EXCHANGE_OPERATOR_SECRET_AWAY", "its password")
    found = faults(doctor.examine(real.path, runs_handlers=True))
    assert found.pop(("system", "")).startswith("sql_")
    assert found == {
        ("disk", ""): "disk_low",
        ("handlers", ""): "handlers_broken",
        ("channel", "away"): "no_connection",
        ("channel", "keyless"): "no_keyring",
    }


def test_a_home_that_does_not_open_still_gets_a_finding_and_a_support_file(tmp_path):
    with RealNode(tmp_path / "shop") as node:
        pass
    tear(node.path / "exchange.db")
    said = node.call("doctor", "--support", tmp_path / "support.zip", status=1).stdout
    assert said.startswith("FAIL  database")
    assert "damaged_home" in texts_in(tmp_path / "support.zip")["doctor.json"]


def test_damage_that_no_work_has_met_is_found(tmp_path):
    with RealNode(tmp_path / "shop") as node:
        pass
    tear(node.path / "exchange.db", "link")
    assert faults(doctor.examine(node.path)) == {("database", ""): "damaged_home"}


def test_the_support_file_says_where_it_failed_but_quotes_no_message(real, hub, tmp_path):
    real.join(hub).use_handlers(QUOTING)
    for type in ("Refused", "Raising"):
        hub.put("shop", envelope("passport-4509", {"name": "Секретов"}, type=type))
    real.run_until_idle(status=1)
    assert "Секретов" in (real.path / "logs" / "engine.log").read_text("utf-8")
    support.save(real.path, [], tmp_path / "support.zip")
    texts = texts_in(tmp_path / "support.zip")
    for helpful in ("handler_refused", "Raising", "ValueError", "line 8, in take"):
        assert helpful in texts["errors.json"]
    assert hub.url in texts["settings.toml"]
    assert not [name for name, text in texts.items() if "Секретов" in text or "passport" in text]
