"""A disk that runs low."""

from operator_app.host.machine import MB, free_bytes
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
