"""The queue under any mix of the engine's and the operator's moves, beside a plain model of it."""

import shutil
import tempfile
from collections import Counter

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from operator_app.core.causes.exchange import UNEXPECTED
from operator_app.core.states import OPEN, Queue, State
from operator_app.host.home import Home
from operator_app.store import Store
from operator_app.store.claims import Revoked
from operator_app.store.locks import STATE, Owner
from operator_app.store.messages import AttemptResult, Isolation, NewMessage
from tests.support.stepped import HandClock

PROBLEM = UNEXPECTED.problem(error="planned")
ENDINGS = [(State.DONE, None)] * 3 + [
    (State.FAILED, None),
    (State.POSTPONED, 5),
    (State.PENDING, 5),
]
some = st.lists(st.integers(0, 40), max_size=6)


class QueueMachine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.mkdtemp()
        self.clock = HandClock()
        self.store = Store(Home.at(self.folder), self.clock)
        self.by_key = {key: [] for key in "abc"}  # every message of a key, in its order
        self.claims = []
        self.done = Counter()

    def teardown(self):
        try:
            self.everything_can_be_finished()
        finally:
            self.store.close()
            shutil.rmtree(self.folder)

    def states(self):
        return dict(self.store.database.rows(f"SELECT id, {STATE} FROM message"))

    def pick(self, numbers):
        ids = sorted(self.states())
        return [ids[number % len(ids)] for number in numbers if ids]

    @rule(keys=st.lists(st.sampled_from("abc"), min_size=1, max_size=5), type=st.sampled_from("TU"))
    def add(self, keys, type):
        new = [
            NewMessage(queue=Queue.INBOX, type=type, subject=key, key=key, body=b"") for key in keys
        ]
        for key, id in zip(keys, self.store.queues.add(new), strict=True):
            self.by_key[key].append(id)

    @rule(limit=st.integers(1, 12))
    def claim(self, limit):
        before = self.states()
        claim = self.store.claims.claim("inbox", Owner("run", "thread"), limit)
        if claim:
            assert len(claim.messages) <= limit
            assert not {each.type for each in claim.messages} & self.store.notes.paused_types()
            for key in {message.key for message in claim.messages}:
                taken = [message.id for message in claim.messages if message.key == key]
                waiting = [id for id in self.by_key[key] if before[id] in OPEN]
                assert taken == waiting[: len(taken)], "a key's messages are taken in order"
                assert State.PROCESSING not in map(before.get, waiting), "and by one at a time"
            self.claims.append(claim)

    @precondition(lambda self: self.claims)
    @rule(which=st.integers(0, 5), endings=st.lists(st.sampled_from(ENDINGS), max_size=12))
    def settle(self, which, endings):
        claim = self.claims.pop(which % len(self.claims))
        results, stopped = [], set()
        for message, (state, delay) in zip(claim.messages, endings, strict=False):
            if message.key not in stopped:
                results.append(
                    AttemptResult(message, state, PROBLEM if state in OPEN else None, delay)
                )
                stopped |= {message.key} if state in OPEN else set()
        self.store.claims.settle(claim, results)
        self.done.update(each.message.id for each in results if each.state is State.DONE)

    @precondition(lambda self: self.claims)
    @rule(count=st.integers(1, 3))
    def relieve(self, count):
        claim = self.claims[-1]
        self.store.claims.settle(claim, [], keep={each.id for each in claim.messages[:count]})
        del claim.messages[count:]

    @precondition(lambda self: self.claims)
    @rule(number=st.integers(0, 11))
    def isolate(self, number):
        claim = self.claims.pop()
        message = claim.messages[number % len(claim.messages)]
        result = AttemptResult(message, State.PENDING, isolation=Isolation.OWN_GROUP)
        self.store.claims.settle(claim, [result])

    @rule(numbers=some)
    def apply_again(self, numbers):
        ids = self.pick(numbers)
        self.store.moves.apply_again(ids)
        self.done -= Counter(set(ids))

    @precondition(lambda self: self.claims)
    @rule()
    def abort(self):
        claim = self.claims.pop()
        assert self.store.claims.abort(claim.lock)
        with pytest.raises(Revoked):
            self.store.claims.settle(claim, [AttemptResult(claim.messages[0], State.DONE)])

    @rule()
    def crash(self):
        assert self.store.claims.recover() == sum(len(claim.messages) for claim in self.claims)
        self.claims = []

    @rule(numbers=some)
    def retry(self, numbers):
        self.store.moves.retry(self.pick(numbers))

    @rule(numbers=some)
    def discard(self, numbers):
        self.store.moves.discard(self.pick(numbers))

    @rule(number=st.integers(0, 40))
    def edit(self, number):
        for id in self.pick([number]):
            (old,) = self.store.queues.read([id])
            new = NewMessage(
                queue=Queue.INBOX, type=old.type, subject=old.subject, key=old.key, body=b""
            )
            if copy := self.store.moves.replace(id, new):
                self.by_key[old.key].insert(self.by_key[old.key].index(id), copy)

    @rule(paused=st.booleans())
    def pause(self, paused):
        self.store.moves.pause_type("U", paused)

    @rule(seconds=st.sampled_from([1, 6, 86400, -86400]))
    def move_the_clock(self, seconds):
        self.clock.wall += seconds
        self.store.claims.follow_clock()

    @invariant()
    def nothing_is_lost_or_done_twice(self):
        states = self.states()
        assert states.keys() == {id for ids in self.by_key.values() for id in ids}
        assert self.done == Counter(id for id in states if states[id] == State.DONE)

    @invariant()
    def the_counts_and_the_locks_are_true(self):
        assert +Counter(self.store.queues.counts()[Queue.INBOX]) == Counter(self.states().values())
        held = {lock.id: lock.messages for lock in self.store.locks.all()}
        assert held == {claim.lock: len(claim.messages) for claim in self.claims}

    def everything_can_be_finished(self):
        self.crash()
        self.pause(False)
        self.store.moves.retry([id for id, state in self.states().items() if state == State.FAILED])
        self.clock.advance(6)
        self.claim(5)
        while self.claims:
            self.settle(0, [(State.DONE, None)] * 5)
            self.claim(5)
        assert not OPEN & set(self.states().values())


TestQueue = QueueMachine.TestCase
TestQueue.settings = settings(max_examples=60, stateful_step_count=40)
