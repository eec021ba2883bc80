"""Homes with something for an operator to do."""

from tests.support.stepped import envelope

ORDER = "Order"
PICKY = """
from operator_app.api import Refuse, inbound

@inbound("Order")
def take(message, context):
    if message.data.get("refused") and not context.read("Flag", "mended"):
        raise Refuse(message.data["refused"])
    log = (context.read() or {}).get("log", [])
    context.save({**message.data, "log": [*log, message.data.get("n")]})
"""


def order(subject, n=0, refused="", **more):
    return envelope(subject, {"n": n, "refused": refused, **more}, type=ORDER)


def mend(node):
    """From now on the handler above refuses nothing."""
    node.save("Flag", "mended", {"on": True})


def exchange(*nodes):
    """Carries envelopes between stepped nodes until none has any more."""
    while sent := [(node, body) for node in nodes for body in node.take_outbox()]:
        for node in nodes:
            node.receive(*(body for sender, body in sent if sender is not node))


def edit_at_both(first, second, type, id, first_data, second_data):
    """Neither has heard of the other's edit; the second is the later one."""
    first.clock.advance(1)
    first.save(type, id, first_data)
    first.clock.advance(1)
    second.save(type, id, second_data)
