"""A real engine, which may be the desktop build's, starts a second process for a long feed."""

from operator_app.connectors.onec.long_feed import PIECE_BYTES
from operator_app.core.states import Queue
from tests.support.foreign_hub import ForeignHub
from tests.support.nodes import RealNode
from tests.support.onec import PASSWORD
from tests.support.onec_driver import ORDER, ORDERS


def test_an_engine_sends_all_of_a_long_feed(onec, tmp_path):
    for _ in range(50):
        onec.edit(ORDERS, Комментарий="x" * (PIECE_BYTES // 40))
    system = onec.settings(types=[ORDER])
    with ForeignHub(["erp"]) as hub, RealNode(tmp_path / "erp", system=system).join(hub) as erp:
        erp.set_secret("system", PASSWORD)
        erp.run_until_idle()
        assert erp.counts(Queue.OUTBOX) == {"done": 50}
