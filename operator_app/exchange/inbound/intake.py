"""Turns a channel's deliveries into inbox rows, leaving out repeats."""

from collections.abc import Mapping

from msgspec import Struct

from operator_app.core import codec
from operator_app.core.causes.exchange import FOR_ANOTHER_NODE, OWN_NAME, REPEAT_DIFFERS
from operator_app.core.channel import Channel, Delivery, Received
from operator_app.core.envelope import Envelope, is_older, parse
from operator_app.core.problems import Kind, Problem, Trouble
from operator_app.core.states import Queue, State
from operator_app.exchange.inbound import idempotency
from operator_app.exchange.workers.runtime import Setup
from operator_app.store import Store
from operator_app.store.messages import New
from operator_app.store.notes import positions_of


class _Arrival(Struct, gc=False):
    new: New
    key: bytes
    digest: bytes
    envelope: Envelope | None = None
    also: tuple[bytes, bytes] | None = None  # a second key and digest that it is known by


class Intake:
    def __init__(self, store: Store, setup: Setup, name: str, channel: Channel | None) -> None:
        """With no channel, the deliveries are envelopes from another node of the home."""
        self._store = store
        self._setup = setup
        self._name = name
        self._parse = channel.read if channel else lambda body, meta: parse(body)

    def take(self, received: Received, positions: Mapping[str, str]) -> bool:
        """Commits the batch with its positions. False if the operator moved those meanwhile."""
        store, topic = self._store, positions_of(self._name)
        arrivals = self._without_echoes([self._read(each) for each in received.deliveries])
        with store.write():
            if received.positions:
                now = store.notes.topic(topic)
                if any(now.get(name) != positions.get(name) for name in received.positions):
                    return False
                store.notes.put(topic, received.positions)
            fresh = self._without_repeats(arrivals)
            ids = store.queues.add([arrival.new for arrival in fresh])
            store.seen.add([(a.key, a.digest, id) for a, id in zip(fresh, ids, strict=True)])
            store.seen.add([(*a.also, id) for a, id in zip(fresh, ids, strict=True) if a.also])
            for notice in received.notices:
                store.journal.write(notice, about=self._name)
        return True

    def describe(self, delivery: Delivery) -> New:
        """The row that a delivery would get, repeat or not."""
        return self._read(delivery).new

    def _read(self, delivery: Delivery) -> _Arrival:
        new = New(
            queue=Queue.INBOX,
            channel=self._name,
            type="",
            subject="",
            key=delivery.key,
            party=self._name,
            body=delivery.body,
            meta=delivery.meta,
        )
        try:
            envelope = self._parse(delivery.body, delivery.meta)
            return self._describe(new, envelope, delivery)
        except Trouble as trouble:
            if trouble.problem.kind is Kind.OUTAGE:
                raise
            _judge(new, State.FAILED, trouble.problem)
        digest = codec.digest(delivery.body)
        new.unchecked = True
        new.key = new.key or (None if new.subject else digest.hex())
        return _Arrival(new, idempotency.key_of("", delivery.identity or digest.hex()), digest)

    def _describe(self, new: New, envelope: Envelope, delivery: Delivery) -> _Arrival:
        setup = self._setup
        new.type = type = setup.types.local_name(envelope.type)
        new.node, new.subject = envelope.source, envelope.subject or ""
        new.whole = setup.handlers.takes_whole_state(type)
        new.deleted = envelope.is_deletion
        new.version = None if envelope.version is None else str(envelope.version)
        if delivery.key is None:
            new.key, new.party = envelope.partitionkey or None, envelope.source
        rules = setup.types.rules(type)
        id = idempotency.message_id(envelope, rules, new.whole, delivery.identity)
        if not new.subject:
            new.subject = id
            new.key = new.key or idempotency.natural_id(envelope, rules)
        if envelope.recipient and envelope.recipient != setup.settings.node:
            _judge(new, State.DISCARDED, FOR_ANOTHER_NODE.problem(node=envelope.recipient))
        place = None
        if delivery.identity and not envelope.id:
            # As an unreadable one is known: it stays a repeat whatever the settings become.
            place = idempotency.key_of("", delivery.identity), codec.digest(delivery.body)
            if new.whole or not rules.natural_keys:
                return _Arrival(new, *place, envelope)
        key = idempotency.key_of(envelope.source, id)
        return _Arrival(new, key, idempotency.digest_of(envelope), envelope, place)

    def _without_echoes(self, arrivals: list[_Arrival]) -> list[_Arrival]:
        """A topic that is read and written brings this node's own envelopes back."""
        node = self._setup.settings.node
        own = [arrival.new for arrival in arrivals if arrival.new.node == node]
        if not own:
            return arrivals
        objects = self._store.objects.find((new.type, new.subject) for new in own)
        kept = []
        for arrival in arrivals:
            new = arrival.new
            if new.node == node:
                known = objects.get((new.type, new.subject))
                if known and known.version and not is_older(known.version, new.version):
                    continue
                _judge(new, State.FAILED, OWN_NAME.problem(node=node))
            kept.append(arrival)
        return kept

    def _without_repeats(self, arrivals: list[_Arrival]) -> list[_Arrival]:
        second_keys = [arrival.also[0] for arrival in arrivals if arrival.also]
        stored = self._store.seen.find([arrival.key for arrival in arrivals] + second_keys)
        batch: dict[bytes, list[_Arrival]] = {}
        fresh = []
        for arrival in arrivals:
            if arrival.also and arrival.also[1] in stored.get(arrival.also[0], ()):
                continue
            if arrival.key in stored or arrival.key in batch:
                earlier = stored.get(arrival.key, {})
                if self._was_seen(arrival, earlier, batch.get(arrival.key, [])):
                    continue
                if not arrival.new.whole and not arrival.new.problem:
                    problem = REPEAT_DIFFERS.problem(type=arrival.new.type)
                    _judge(arrival.new, State.FAILED, problem)
            batch.setdefault(arrival.key, []).append(arrival)
            fresh.append(arrival)
        return fresh

    def _was_seen(self, arrival: _Arrival, stored: dict[bytes, int], batch: list[_Arrival]) -> bool:
        if arrival.digest in stored or any(other.digest == arrival.digest for other in batch):
            return True
        if arrival.envelope is None:
            return False
        others = [other.envelope for other in batch[-1:] if other.envelope]
        try:
            for message in self._store.queues.read(sorted(stored.values())[-1:]):
                others.append(self._parse(message.body or b"", message.meta))
            return any(idempotency.say_the_same(arrival.envelope, other) for other in others)
        except Trouble:  # what cannot be compared is kept
            return False


def _judge(new: New, state: State, problem: Problem) -> None:
    new.state, new.problem = state, problem
