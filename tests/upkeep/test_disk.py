"""A disk that runs low."""

import psutil
import pytest

from operator_app.host.machine import MB, free_bytes
from operator_app.operations import status
from operator_app.operations.engine import EngineKeeper
from operator_app.ui.theme import Tone
from operator_app.ui.verdict import verdict_on
from tests.support.stepped import envelope
from tests.support.waiting import until


def more_than_there_is(node):
    return {"least_free_mb": 2 * free_bytes(node.path) // MB}


def problems(node):
    return [health.problem.code for health in node.store.health.all() if health.problem]


def test_receiving_pauses_while_the_disk_is_low_and_sending_goes_on(real, hub):
    real.join(hub).configure(upkeep=more_than_there_is(real))
    hub.put("shop", envelope("theirs", {}))
    real.save(("Item", "ours", {}))
    assert "Receiving is paused" in real.run_until_idle(status=1).stderr
    assert (real.counts("outbox"), real.counts("inbox")) == ({"done": 1}, {})


def test_a_running_engine_says_why_it_pauses_and_goes_on_by_itself(real, hub):
    real.join(hub).start()
    real.configure(upkeep=more_than_there_is(real))
    until(lambda: problems(real) == ["disk_low"])
    real.configure(upkeep={"least_free_mb": 1})
    hub.put("shop", envelope("1", {}))
    until(lambda: real.records() and not problems(real))


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="needs a limit on file size")
def test_a_disk_too_full_to_record_that_it_is_full_is_trouble_at_once(real, hub):
    engine = psutil.Process(real.join(hub).start().pid)
    until(lambda: status.read(real.node).channels[0].state == "working")
    engine.rlimit(psutil.RLIMIT_FSIZE, (0, psutil.RLIM_INFINITY))  # every write fails
    hub.put("shop", envelope("1", {}))

    until(lambda: not status.read(real.node).is_fine, timeout=10)
    for _ in range(3):  # also between the receiver's tries
        printed = real.call("status", status=1).stdout
    assert "channel main: down" in printed
    assert "database cannot be written" in printed
    in_window = verdict_on(EngineKeeper(real.node).look(), status.read(real.node))
    assert (in_window.look.tone, "cannot be written" in in_window.title) == (Tone.BAD, True)

    engine.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2)
    until(lambda: real.records() and status.read(real.node).is_fine)
