"""The cycle that sends the outbox to one channel."""

from codecs import BOM_UTF8

from operator_app.core import codec, limits
from operator_app.core.channel import Outgoing
from operator_app.core.problems import Kind, Problem
from operator_app.core.states import Queue, State
from operator_app.exchange.workers.group import Group
from operator_app.exchange.workers.runtime import Runtime
from operator_app.exchange.workers.worker import IDLE_REST, QueueWorker
from operator_app.store.health import Role
from operator_app.store.messages import AttemptResult, outbox_queue

SOURCE_AT = len(b'{"specversion":"1.0","id":""') + 36  # in the envelopes that are made here


class OutboxWorker(QueueWorker[None]):
    def __init__(self, runtime: Runtime, thread: str, name: str) -> None:
        super().__init__(runtime, thread, outbox_queue(name), runtime.breaker(name, Role.SEND))
        self._name = name
        self._schedule = runtime.schedule(name)
        self._schedule.join(self)

    def step(self) -> float:
        return super().step() if self._schedule.is_on(self) else IDLE_REST

    def check(self) -> None:
        self.runtime.channel(self._name).check()

    def work(self, group: Group[None]) -> None:
        rules, node = self.runtime.settings.of_type, self.runtime.settings.node
        signature = b',"source":%s,' % codec.encode(node)
        wants_receipts = self.runtime.channel(self._name).service is not None
        batch = []
        for message in group.messages:
            type = rules(message.type).remote_name or message.type
            key = message.key or f"{type}/{message.subject}"
            body = message.body or b""
            if not body.startswith(signature, SOURCE_AT):  # edited, or the node has been renamed
                body = codec.encode(codec.decode(body.removeprefix(BOM_UTF8)) | {"source": node})
            if wants_receipts and len(body) < limits.MESSAGE_BYTES - 64:
                body = b'%b,"outboxid":"%d"}' % (body.rstrip()[:-1], message.id)
            batch.append(Outgoing(key, type, body, message.id))
        outcomes = self.runtime.channel(self._name).send(batch)
        for message, outcome in zip(group.messages, outcomes, strict=True):
            if outcome is None:
                group.record(AttemptResult(message, State.DONE))
            elif isinstance(outcome, Problem) and outcome.kind is Kind.NOT_YET:
                group.record(AttemptResult(message, State.POSTPONED, outcome))
            elif isinstance(outcome, Problem) and not (
                outcome.kind is Kind.OUTAGE and group.outage
            ):
                self.fail(group, message, outcome)

    def drained(self) -> None:
        if not self._schedule.continuous and not self.store.claims.peek(Queue.CHANGES).ready:
            self._schedule.finish(self)

    def close(self) -> None:
        self._schedule.leave(self)
