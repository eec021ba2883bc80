"""Is everything fine?"""

from msgspec import Struct

from operator_app.core.states import OPEN, Queue, State
from operator_app.operations.node import Node
from operator_app.store.health import Health


class Status(Struct):
    node: str
    running: bool
    counts: dict[Queue, dict[State, int]]
    health: list[Health]

    @property
    def changes(self) -> int:
        return sum(self.counts[Queue.CHANGES][state] for state in OPEN)

    @property
    def is_fine(self) -> bool:
        failed = any(counts[State.FAILED] for counts in self.counts.values())
        return not failed and not any(health.problem for health in self.health)


def read(node: Node) -> Status:
    running = node.engine.report() is not None
    return Status(node.settings.node, running, node.store.queues.counts(), node.store.health.all())
