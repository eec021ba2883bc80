"""The queue beside huey on SQLite: 1 KB messages, default settings, an fsync with every commit."""

from operator_app.api import Exchange
from tests.benchmarks import huey_queue
from tests.benchmarks.figures import Figure, medians, seconds
from tests.benchmarks.homes import drain_rate, empty_node, new_id, product
from tests.support.stepped import envelope

HANDLER = """
from operator_app.api import inbound

@inbound("Item")
def take(message, context):
    context.save(message.data)
"""


def draining(bodies, handlers=None):
    with empty_node() as node:
        if handlers:
            node.use_handlers(handlers)
        node.receive(*bodies)
        return drain_rate(node)


def registering(count, work):
    with empty_node() as node, Exchange(node.path) as exchange:
        changes = [("Item", new_id()) for _ in range(count)]
        return count / seconds(lambda: work(exchange, changes))


def one_at_a_time(exchange, changes):
    for change in changes:
        exchange.register(*change)


def measure(scale):
    bodies = [envelope(new_id(), product(), version="1") for _ in range(int(50_000 * scale))]
    few = len(bodies) // 10
    copied, handled, peer = medians(
        lambda: draining(bodies),
        lambda: draining(bodies, HANDLER),
        lambda: huey_queue.best_drain_rate(bodies[:few]),
    )
    yield Figure("inbox to applied, with ID map and history", copied, "/s", "huey", peer, 10)
    yield Figure("the same through a user's handler", handled, "/s", "huey", peer, 8)

    bulk, single, peer = medians(
        lambda: registering(len(bodies), Exchange.register_many),
        lambda: registering(few, one_at_a_time),
        lambda: huey_queue.enqueue_rate([("Item", new_id()) for _ in range(few)]),
    )
    yield Figure("registering changes in bulk", bulk, "/s", "huey's enqueue", peer, 10)
    yield Figure("registering changes one at a time", single, "/s", "huey's enqueue", peer, 1)
