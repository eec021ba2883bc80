"""Is everything fine?"""

from msgspec import Struct
from msgspec.structs import replace

from operator_app.core.alerts import Alert
from operator_app.core.causes.alerts import MESSAGES_FAILED
from operator_app.core.causes.home import DATABASE_TROUBLE
from operator_app.core.connector import load
from operator_app.core.problems import Problem
from operator_app.core.registry import QUEUES
from operator_app.core.settings.root import Settings
from operator_app.core.states import OPEN, Queue, State
from operator_app.exchange import alerts
from operator_app.operations import channels
from operator_app.operations.channels import Condition, Part
from operator_app.operations.node import Node

ENGINE = "engine"  # the key of the alert for a problem that the engine reports itself


class Status(Struct, kw_only=True):
    at: float
    settings: Settings
    running: bool
    counts: dict[Queue, dict[State, int]]
    own_queues: dict[str, dict[str, int]]  # the connectors': how many are in each state
    channels: list[Part]
    system: Part
    paused_types: list[str]
    oldest: tuple[int, float] | None  # the id of the message that has waited longest; since when
    alerts: list[Alert]

    @property
    def changes(self) -> int:
        return sum(self.counts[Queue.CHANGES][state] for state in OPEN)

    @property
    def failed(self) -> int:
        return sum(counts[State.FAILED] for counts in self.counts.values())

    @property
    def unnoted(self) -> int:
        """Failed messages on whose cause the operator has put no note."""
        problems = (alert.problem for alert in self.alerts)
        return sum(int(p.params["count"]) for p in problems if p.code == MESSAGES_FAILED.code)

    @property
    def longest_wait(self) -> float:
        return max(self.at - self.oldest[1], 0.0) if self.oldest else 0.0

    @property
    def is_fine(self) -> bool:
        """For monitoring, to which a failure is one whether it has a note or not."""
        return not self.failed and not self.alerts


def read(node: Node) -> Status:
    store, report = node.store, node.engine.report()
    running = report is not None
    their_channels, system = channels.parts(node, running)
    found = alerts.find(store, running)
    if problem := report and report.problem:  # the engine could not record it, as on a full disk
        found.insert(0, Alert(ENGINE, problem))
        if problem.code == DATABASE_TROUBLE.code:
            their_channels = [_halted(part, problem) for part in their_channels]
    return Status(
        at=store.clock.now(),
        settings=node.settings,
        running=running,
        counts=store.queues.counts(),
        own_queues={queue.name: load(queue.counts)(store) for queue in QUEUES},
        channels=their_channels,
        system=system,
        paused_types=sorted(store.notes.paused_types()),
        oldest=store.queues.oldest_waiting(),
        alerts=found,
    )


def _halted(part: Part, problem: Problem) -> Part:
    works = part.state in (Condition.WORKING, Condition.CONNECTING)
    return replace(part, state=Condition.DOWN, problem=problem) if works else part
