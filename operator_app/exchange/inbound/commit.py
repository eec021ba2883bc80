"""The three ways in which a system's writes become final, each exactly once."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Protocol

from msgspec.structs import replace

from operator_app.core.identity import Origin
from operator_app.core.problems import Kind, Problem
from operator_app.core.references import Ref
from operator_app.core.system import Done, Job, Session
from operator_app.exchange.inbound import idempotency
from operator_app.exchange.inbound.decode import DecodedMessage
from operator_app.exchange.inbound.effects import Effect, store_conflicts
from operator_app.exchange.inbound.id_map import IdMapCache
from operator_app.exchange.inbound.plan import WritePlanner
from operator_app.exchange.workers.group import Group
from operator_app.store import Store
from operator_app.store.claims import Revoked
from operator_app.store.messages import Message


class Judge(Protocol):
    """The worker, which turns what became of a message into its result."""

    def plan(self, group: Group[Effect], planner: WritePlanner) -> bool:
        """Runs the planner; False if the message has been given a result instead."""

    def finish(self, group: Group[Effect], planner: WritePlanner) -> None: ...

    def fail(
        self, group: Group[Effect], message: Message, problem: Problem, effect: Effect | None = None
    ) -> None: ...


class Commit(ABC):
    """Applies one group's messages to the system."""

    def __init__(
        self, judge: Judge, group: Group[Effect], store: Store, id_map: IdMapCache
    ) -> None:
        self._judge = judge
        self._group = group
        self._store = store
        self._id_map = id_map

    @contextmanager
    def open(self) -> Iterator[None]:
        """Surrounds all the work on the group, its reading too."""
        yield

    def prepare(self, messages: Collection[DecodedMessage]) -> None:  # noqa: B027
        """Reads ahead what `apply` needs of these messages."""

    @abstractmethod
    def apply(self, decoded: DecodedMessage) -> None: ...


class HomeCommit(Commit):
    """For the record store: a write is part of the transaction that makes its message done."""

    def apply(self, decoded: DecodedMessage) -> None:
        planner = WritePlanner(self._id_map, decoded)
        if self._judge.plan(self._group, planner):
            planner.note()
            self._judge.finish(self._group, planner)


class _OutsideCommit(Commit):
    _session: Session

    def _plan(self, decoded: DecodedMessage) -> WritePlanner | None:
        planner = WritePlanner(self._id_map, decoded, self._session.database)
        if self._judge.plan(self._group, planner):
            return planner
        self._session.abandon()
        return None

    def _write(self, planners: list[WritePlanner], jobs: list[Job]) -> bool:
        """After a problem the group ends, because later messages may have built on that one."""
        group, judge = self._group, self._judge
        if group.revoked:
            raise Revoked
        store_conflicts(self._store, planners)  # a crash must not hide what a write overwrote
        for planner, outcome in zip(planners, self._session.write(jobs), strict=False):
            if isinstance(outcome, Done):
                planner.note_written(outcome.written, is_whole=outcome.problem is None)
                if outcome.problem is None:
                    judge.finish(group, planner)
                    continue
                judge.fail(group, planner.decoded.message, outcome.problem, planner)
            else:
                self._refused(planner, outcome)
                judge.fail(group, planner.decoded.message, outcome)
            group.end()
            return False
        return True

    def _refused(self, planner: WritePlanner, problem: Problem) -> None:
        """Called for a message whose write did not succeed."""


class TransactionCommit(_OutsideCommit):
    """For a database: writes commit there together with their messages' idempotency keys."""

    @contextmanager
    def open(self) -> Iterator[None]:
        self._planners: list[WritePlanner] = []
        self._unwritten: set[Ref] = set()
        self._group.tentative = True
        with self._id_map.setup.system.session() as self._session:
            self._id_map.lock_rows = self._session.lock
            yield
            self._flush()
        self._group.tentative = False

    def prepare(self, messages: Collection[DecodedMessage]) -> None:
        self._keys = {decoded.message.id: job_key(decoded) for decoded in messages}
        self._applied = self._session.applied(self._keys.values())

    def apply(self, decoded: DecodedMessage) -> None:
        if (written := self._applied.get(self._keys[decoded.message.id])) is not None:
            self._recall(decoded, written)
            return
        # Plain copies are written in batches. A handler's own queries must see all before them.
        if decoded.handler and not self._flush():
            return
        planner = self._plan(decoded)
        if planner and planner.own and planner.own.ref in self._unwritten:
            planner = self._plan(decoded) if self._flush() else None  # with what was read back
        if planner:
            planner.note()
            self._planners.append(planner)
            self._unwritten.update(update.known.ref for update in planner.updates)
            if decoded.handler:
                self._flush()

    def _recall(self, decoded: DecodedMessage, written: list[Ref]) -> None:
        if self._flush():
            planner = WritePlanner(self._id_map, decoded, recalled=written)
            if self._judge.plan(self._group, planner):
                self._judge.finish(self._group, planner)

    def _flush(self) -> bool:
        planners, self._planners, self._unwritten = self._planners, [], set()
        # A message that changes nothing writes nothing, not even its key.
        if not any(planner.decoded.handler or planner.writes() for planner in planners):
            for planner in planners:
                self._judge.finish(self._group, planner)
            return True
        jobs = [
            Job(self._keys[each.decoded.message.id], each.writes(), _origin_of(each))
            for each in planners
        ]
        return self._write(planners, jobs)


class ReserveCommit(_OutsideCommit):
    """For a system with no transactions: the ids are committed first, for a second try to find."""

    @contextmanager
    def open(self) -> Iterator[None]:
        with self._id_map.setup.system.session() as self._session:
            yield

    def apply(self, decoded: DecodedMessage) -> None:
        if self._id_map.setup.types.is_sent(decoded.remote.type):
            self._id_map.expire_contents()
        if planner := self._plan(decoded):
            planner.note()
            if writes := planner.writes():
                self._reserve(planner, attempted=True)
                self._write([planner], [Job(job_key(decoded), writes)])
            else:
                self._judge.finish(self._group, planner)

    def _refused(self, planner: WritePlanner, problem: Problem) -> None:
        if problem.kind in (Kind.REFUSAL, Kind.NOT_YET):  # so this try wrote nothing
            self._reserve(planner, attempted=False)

    def _reserve(self, planner: WritePlanner, attempted: bool) -> None:
        store, message = self._store, planner.decoded.message
        found = [update.found for update in planner.updates if update.write]
        objects = {
            each.ref: replace(
                each, attempted=attempted or each.attempted, merged=each.merged or not each.present
            )
            for each in found
        }
        with store.write():
            if not store.locks.exists(self._group.claim.lock):
                raise Revoked
            store.objects.save(objects.values())
            if planner.own and (own := objects.get(planner.own.ref)):
                assert own.row is not None
                message.object = own.row
                store.objects.link(dict.fromkeys(planner.identifier.links, own.row))
                store.objects.attach(message.id, own.row)


def commit_for(judge: Judge, group: Group[Effect], store: Store, id_map: IdMapCache) -> Commit:
    system = id_map.setup.system
    outside = TransactionCommit if system.is_transactional else ReserveCommit
    return (HomeCommit if system.in_home else outside)(judge, group, store, id_map)


def _origin_of(planner: WritePlanner) -> Origin | None:
    """Where a message's own object comes from, if the message writes that."""
    decoded, identifier = planner.decoded, planner.identifier
    first = planner.updates[0] if planner.updates else None
    if not (first and first.write and identifier.own and identifier.own.ref == first.known.ref):
        return None
    links = [*decoded.remote.aliases] if decoded.puts_back else identifier.links
    return Origin(links, decoded.envelope.source, decoded.message.version)


def job_key(decoded: DecodedMessage) -> str:
    """A repeat with other data, which the operator lets through, is another job."""
    return f"{decoded.key}/{idempotency.digest_of(decoded.envelope).hex()[:16]}"
