"""What the cycles that use a channel's service link have in common."""

import logging
from abc import abstractmethod

from operator_app.core import retry
from operator_app.core.cycle import Cycle
from operator_app.core.problems import Kind, Problem
from operator_app.core.service import ServiceLink
from operator_app.exchange.workers.runtime import Runtime
from operator_app.host.unexpected import problem_of

STARTING_REST = 0.05
OUTAGE_REST = 1.0
REFUSED_REST = 300.0  # the hub may be upgraded, or the topic created

_log = logging.getLogger(__name__)


class ServiceCycle(Cycle):
    """Works only while the channel carries data, so its failures never count as an outage."""

    def __init__(self, runtime: Runtime, channel: str) -> None:
        self.runtime = runtime
        self.store = runtime.store
        self.channel = channel
        self._failures = 0
        self._next_try = 0.0
        self._stopping = False

    @abstractmethod
    def work(self, link: ServiceLink) -> float:
        """Returns the seconds to rest."""

    @property
    @abstractmethod
    def is_up_to_date(self) -> bool: ...

    def failed(self, problem: Problem) -> None:
        """The link has failed, after it had worked or at its first use."""

    @property
    def settled(self) -> bool:
        return bool(self._failures) or self.is_up_to_date or not self._channel_works()

    def step(self) -> float:
        if not self._channel_works():
            self._failures, self._next_try = 0, 0.0
            return OUTAGE_REST if self._tried() else STARTING_REST
        if (rest := self._next_try - self.runtime.clock.steady()) > 0:
            return min(rest, OUTAGE_REST)
        try:
            link = self.runtime.channel(self.channel).service
            assert link is not None
            rest = self.work(link)
        except Exception as error:
            if not self._stopping:
                self._back_off(problem_of(error))
            return 0.0
        self._failures = 0
        return rest

    def interrupt(self) -> None:
        self._stopping = True

    def _back_off(self, problem: Problem) -> None:
        if not self._failures:
            _log.info("Service messages over %s: %s", self.channel, problem.title())
            self.failed(problem)
        self._failures += 1
        self._next_try = self.runtime.clock.steady() + (
            REFUSED_REST
            if problem.kind is Kind.REFUSAL
            else retry.after_outage(self._failures, problem.retry_after)
        )

    def _channel_works(self) -> bool:
        breakers = self.runtime.breakers().items()
        return any(breaker.works for (name, _), breaker in breakers if name == self.channel)

    def _tried(self) -> bool:
        breakers = self.runtime.breakers().items()
        is_tried = any(breaker.tried for (name, _), breaker in breakers if name == self.channel)
        return is_tried or not self.runtime.schedule(self.channel).continuous
