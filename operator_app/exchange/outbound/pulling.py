"""The cycle that asks an outside system what changed: pull, commit, and only then confirm."""

import time

from operator_app.core import codec
from operator_app.core.cycle import Cycle
from operator_app.core.states import Queue
from operator_app.core.system import Change, Pulled
from operator_app.exchange.inbound.worker import admit
from operator_app.exchange.workers.runtime import Runtime
from operator_app.host.unexpected import problem_of
from operator_app.store.health import Role
from operator_app.store.notes import SYSTEM, positions_of


class PullWorker(Cycle):
    wakes_on = SYSTEM

    def __init__(self, runtime: Runtime, interval: float) -> None:
        self._runtime = runtime
        self._store = runtime.store
        self._system = runtime.system()
        self._interval = interval
        self._breaker = runtime.breaker(SYSTEM, Role.PULL)
        self._drained = False
        self._stopping = False

    @property
    def settled(self) -> bool:
        return self._drained or self._breaker.stays_down

    def step(self) -> float:
        began = time.monotonic()
        rest = self._pull()
        # A pull that fails has nothing more to bring for now, as where triggers are missing.
        self._runtime.sources.note_drained(SYSTEM, began)
        return rest

    def _pull(self) -> float:
        if rest := self._breaker.wait():
            return rest
        came = False
        try:
            admit(self._runtime, after_failure=bool(self._breaker.failures))
            for pulled in self._system.pull(self._store.notes.topic(positions_of(SYSTEM))):
                came |= bool(pulled.changes)
                self._drained &= not came
                self._register(pulled)
                if pulled.receipt is not None:
                    self._system.confirm(pulled.receipt)
                if self._stopping:
                    return 0.0
        except Exception as error:
            if not self._stopping:
                self._breaker.failed(problem_of(error))
            return 0.0
        self._breaker.succeeded(with_data=came)
        self._drained = not came
        return 0.0 if came else self._interval

    def interrupt(self) -> None:
        self._stopping = True
        self._system.interrupt_pull()

    def _register(self, pulled: Pulled) -> None:
        if not (pulled.changes or pulled.positions or pulled.notices):
            return
        store = self._store
        with store.write():
            store.changes.register(self._without_echoes(pulled.changes))
            store.notes.put(positions_of(SYSTEM), pulled.positions)
            for notice in pulled.notices:
                store.journal.write(notice, about=SYSTEM)
        if pulled.changes:
            self._runtime.progress += 1
            self._runtime.wakeups.wake(Queue.CHANGES)
            self._runtime.wakeups.wake(Queue.INBOX)

    def _without_echoes(self, changes: list[Change]) -> list[Change]:
        latest = {(change.type, change.id): change for change in changes}
        objects = self._store.objects.find(ref for ref in latest if latest[ref].content)
        unchanged = {
            ref: known
            for ref, known in objects.items()
            if (change := latest.get(ref))
            and change.content
            and known.digest == codec.digest(change.content)
        }
        # Where a change waits, this one undoes it, and has to be folded in.
        waiting = self._store.changes.unsent(unchanged.values())
        return [change for ref, change in latest.items() if ref not in unchanged or ref in waiting]
