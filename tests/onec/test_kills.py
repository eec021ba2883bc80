"""A real engine beside the stand-in, killed in the middle of its calls."""

import pytest

from operator_app.core.clock import Clock
from operator_app.core.states import Queue
from tests.support.hubs import HubProcess
from tests.support.nodes import RealNode
from tests.support.onec import PASSWORD
from tests.support.onec_driver import ORDER, ORDERS, PARTNER, PARTNERS
from tests.support.stepped import SteppedNode, envelope
from tests.support.waiting import until

COUNT = 40


@pytest.mark.parametrize("keeps_keys", [True, False])
def test_kills_lose_nothing_and_double_nothing(onec, tmp_path, keeps_keys):
    onec.keeps_keys, home = keeps_keys, tmp_path / "base"
    system = onec.settings(types=[ORDER, PARTNER], external_ids={ORDER: "НомерПоДаннымКлиента"})
    system["timeout"] = 5  # a create that a kill cut short is waited for this long
    with SteppedNode(home, Clock(), system=system) as filler:
        filler.receive(*(envelope(str(n), {"Posted": True}, type=ORDER) for n in range(COUNT)))
    with HubProcess(tmp_path / "hub") as hub, RealNode(home).join(hub) as erp:
        erp.set_secret("system", PASSWORD)
        for call, when in ((f"POST {ORDERS}$", "after"), ("/Post", "before"), ("Notify", "before")):
            onec.edit(PARTNERS)
            onec.mishap(call, lose="request" if when == "before" else "", **{when: erp.kill})
            erp.engine = erp.spawn("run")
            until(lambda: erp.engine.poll() is not None)
        until(lambda: (erp.run_until_idle(), erp.counts(Queue.INBOX))[1] == {"done": COUNT})

        orders = onec.all(ORDERS)
        assert sorted(int(it["НомерПоДаннымКлиента"]) for it in orders) == list(range(COUNT))
        assert all(it["Posted"] for it in orders)
        assert erp.counts(Queue.INBOX) == {"done": COUNT}
        # Each order comes back once, with the number that 1C gave it.
        assert erp.counts(Queue.OUTBOX) == {"done": len(onec.all(PARTNERS) + onec.all(ORDERS))}
