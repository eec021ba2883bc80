"""The chore that purges what has outlived the retention."""

from collections.abc import Iterator

from operator_app.core.connector import load_all
from operator_app.core.cycle import Cycle
from operator_app.core.registry import QUEUES
from operator_app.exchange.workers.runtime import Runtime
from operator_app.store import purge
from operator_app.store.ageing import STRETCHES, Ageing

DAY = 86400.0
SHORTEST_REST = 0.5
LONGEST_REST = 300.0
BETWEEN_BATCHES = 0.002  # lets the threads that wait for the database in


class PurgeWorker(Cycle):
    def __init__(self, runtime: Runtime) -> None:
        self._store = runtime.store
        self._retention = runtime.settings.upkeep.keep_days * DAY
        self._ageing = Ageing(runtime.store)
        self._round: Iterator[None] | None = None
        self._next_round = 0.0

    @property
    def settled(self) -> bool:
        return bool(self._next_round) and self._round is None

    def step(self) -> float:
        now = self._store.clock.steady()
        if self._round is None:
            if now < self._next_round:
                return self._next_round - now
            self._round = self._batches()
        for _ in self._round:  # one that raised is at its end
            return BETWEEN_BATCHES
        rest = min(max(self._retention / STRETCHES, SHORTEST_REST), LONGEST_REST)
        self._round, self._next_round = None, now + rest
        return rest

    def _batches(self) -> Iterator[None]:
        before = self._ageing.horizon(self._retention)
        yield from purge.messages(self._store, before)
        yield from purge.journal(self._store, before)
        for purge_some in load_all(queue.purge for queue in QUEUES):
            while purge_some(self._store, before):
                yield
