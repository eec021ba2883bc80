"""The cycle that applies the inbox to the local system."""

from collections.abc import Callable, Hashable, Sequence

from msgspec.structs import replace

from operator_app.core import retry
from operator_app.core.causes.exchange import ALREADY_TAKEN, OBJECT_NEVER_CAME
from operator_app.core.problems import Kind, Problem, Trouble
from operator_app.core.references import Ref
from operator_app.core.states import Queue, State
from operator_app.core.system import Done, Job, Session, Write
from operator_app.exchange.chores.untangling import UNTANGLE
from operator_app.exchange.inbound import identity, keeping
from operator_app.exchange.inbound.application import Application
from operator_app.exchange.inbound.keeping import Effect
from operator_app.exchange.inbound.ledger import Ledger
from operator_app.exchange.inbound.letter import Letter, open_letter
from operator_app.exchange.inbound.resolving import Missing
from operator_app.exchange.running.group import Group
from operator_app.exchange.running.object_locks import Busy
from operator_app.exchange.running.runtime import Runtime
from operator_app.exchange.running.worker import QueueWorker
from operator_app.host.unexpected import problem_of
from operator_app.store.claims import Revoked
from operator_app.store.health import Role
from operator_app.store.messages import Message, Verdict
from operator_app.store.notes import SYSTEM


class Applying(QueueWorker[Effect]):
    def __init__(self, runtime: Runtime, thread: str) -> None:
        super().__init__(runtime, thread, Queue.INBOX, runtime.breaker(SYSTEM, Role.WRITE))
        self._unwritten: list[tuple[Application, Job]] = []
        self._job_keys: dict[int, str] = {}

    def check(self) -> None:
        self.runtime.setup().system.check()

    def work(self, group: Group[Effect]) -> None:
        self.store.changes.take_up()  # or an edit could be overwritten unseen
        setup = self.runtime.setup()
        self._ledger = Ledger(self.store, setup, group.lock_one)
        letters = self._prepare(group)
        if setup.system.in_home:
            self._apply_all(group, letters, None)
            return
        self._unwritten = []
        group.tentative = setup.system.records_keys
        with setup.system.session() as session:
            self._apply_all(group, letters, session)
            self._write(group, session)
        group.tentative = False

    def keep(self, effects: Sequence[Effect]) -> Callable[[], None]:
        return keeping.keep(self.store, self._ledger, effects)

    def committed(self, group: Group[Effect]) -> None:
        runtime = self.runtime
        if any(verdict.waits_for for verdict in group.verdicts):
            runtime.bells.ring(UNTANGLE)
        if runtime.settings.handlers.files:
            runtime.bells.ring(Queue.CHANGES)

    def _prepare(self, group: Group[Effect]) -> dict[int, Letter | Problem | None]:
        """Opens the messages, then locks and reads what they name. None: its object is busy."""
        ledger, runtime = self._ledger, self.runtime
        names = {message.channel for message in group.messages} & runtime.settings.channels.keys()
        channels = {name: runtime.channel(name) for name in names}
        opened: dict[int, Letter | Problem | None] = {}
        letters = {}
        for message in group.messages:
            try:
                letter = open_letter(message, channels.get(message.channel), ledger.setup)
                opened[message.id] = letters[message.id] = letter
            except Exception as error:
                opened[message.id] = problem_of(error)

        def lock(tokens: dict[int, list[Hashable]]) -> None:
            if busy := group.lock(tokens):
                for id in [id for id in letters if not busy.isdisjoint(tokens[id])]:
                    opened[id] = None
                    del letters[id]

        lock({id: [*letter.remote.names] for id, letter in letters.items()})
        referred = {remote for letter in letters.values() for _, remote in letter.references}
        ledger.load_links([*(letter.remote for letter in letters.values()), *referred])
        candidates = {id: ledger.candidates(letter.remote) for id, letter in letters.items()}
        lock({id: [*refs] for id, refs in candidates.items()})
        # A handler may want none of them, and an outside system is slow to ask.
        wanted = [id for id in letters if ledger.setup.system.in_home or not letters[id].handler]
        referred = {remote for id in wanted for _, remote in letters[id].references}
        own = [ref for id in wanted for ref in candidates[id] or letters[id].remote.names[:1]]
        try:
            others = [ref for remote in referred for ref in ledger.candidates(remote)]
            ledger.load_objects([*own, *others])
            # A handler's own queries could make what is found ahead untrue.
            if ledger.setup.system.finds_in_bulk and len(wanted) == len(letters):
                own += self._match_ahead(letters, lock)
            ledger.load_edits(own)
        except Trouble as trouble:  # any other is met again by the message that it is about
            if trouble.problem.kind is Kind.OUTAGE and not trouble.problem.cause.may_blame:
                raise
        return opened

    def _match_ahead(
        self, letters: dict[int, Letter], lock: Callable[[dict[int, list[Hashable]]], None]
    ) -> list[Ref]:
        """Looks up all natural keys at once, and loads what they find. `lock` drops letters."""
        ledger = self._ledger
        keys = {id: ledger.keys_to_find(each.remote, each.data) for id, each in letters.items()}
        if not any(keys.values()):
            return []
        lock({id: [*keys[id]] for id in letters})
        ledger.load_matches({token: key for id in letters for token, key in keys[id].items()})
        matches = {id: ledger.loaded_matches(keys[id]) for id in letters}
        lock({id: [*refs] for id, refs in matches.items()})
        found = [ref for id in letters for ref in matches[id]]
        for ref in found:  # it may have been read as one that is referred to
            ledger.forget(ref)
        ledger.load_objects(found)
        return found

    def _apply_all(
        self,
        group: Group[Effect],
        letters: dict[int, Letter | Problem | None],
        session: Session | None,
    ) -> None:
        applied, self._job_keys = {}, {}
        if session and self._ledger.setup.system.records_keys:
            keys = {id: _job_key(each) for id, each in letters.items() if isinstance(each, Letter)}
            self._job_keys = keys
            found = session.applied(keys.values())
            applied = {id: found[key] for id, key in keys.items() if key in found}
        late: dict[tuple[bytes, bytes], int] = {}  # their keys are not stored until the commit
        for message in group:
            letter = letters[message.id]
            if letter is None:
                self.put_off(group, message)
            elif isinstance(letter, Problem):
                self.fail(group, message, letter)
            elif message.unchecked and self._was_taken(letter):
                group.record(Verdict(message, State.DONE, ALREADY_TAKEN.problem()))
            elif message.unchecked and (
                late.setdefault(keeping.seen_as(letter), message.id) != message.id
            ):
                group.record(Verdict(message, State.PENDING))
            elif session is None:
                if application := self._apply(group, Application(self._ledger, letter)):
                    application.note()
                    self._finish(group, application)
            elif message.id in applied:
                application = Application(self._ledger, letter)
                application.recall(applied[message.id])
                application.note()
                self._finish(group, application)
            else:
                self._apply_outside(group, letter, session)

    def _apply(self, group: Group[Effect], application: Application) -> Application | None:
        """None if it has been given a verdict instead."""
        message = application.letter.message
        message.partial = not application.letter.is_whole
        try:
            application.run()
            return application
        except Busy:
            self.put_off(group, message)
        except Missing as missing:
            message.object = application.own.row if application.own else None
            group.record(self._waiting(message, missing), missing.remotes[0])
        except Exception as error:
            message.object = application.own.row if application.own else None
            self.fail(group, message, problem_of(error))
        return None

    def _apply_outside(self, group: Group[Effect], letter: Letter, session: Session) -> None:
        """Plain copies go in batches where the system commits them together with their keys."""
        batched = letter.handler is None and self._ledger.setup.system.records_keys
        if not batched and not self._write(group, session):
            return
        application = self._apply(group, Application(self._ledger, letter, session.database))
        if application is None:
            session.abandon()
            return
        application.note()
        key = self._job_keys.get(letter.message.id) or _job_key(letter)
        self._unwritten.append((application, Job(key, application.writes())))
        if not batched:
            self._write(group, session)

    def _write(self, group: Group[Effect], session: Session) -> bool:
        """After a problem the group ends, because later messages may have built on that one."""
        unwritten, self._unwritten = self._unwritten, []
        if not unwritten:
            return True
        if group.revoked:
            raise Revoked
        reserves = not self._ledger.setup.system.records_keys
        if reserves:
            for application, job in unwritten:
                self._reserve(group, application, job.writes)
        outcomes = session.write([job for _, job in unwritten])
        for (application, job), outcome in zip(unwritten, outcomes, strict=False):
            message = application.letter.message
            if isinstance(outcome, Done):
                application.note_written(job.writes, outcome.written)
                if outcome.problem is None:
                    self._finish(group, application)
                    continue
                self.fail(group, message, outcome.problem, application)
            else:
                if reserves and outcome.kind is Kind.REFUSAL:  # so nothing was written
                    self._reserve(group, application, job.writes, attempted=False)
                self.fail(group, message, outcome)
            group.end()
            return False
        return True

    def _reserve(
        self,
        group: Group[Effect],
        application: Application,
        writes: list[Write],
        attempted: bool = True,
    ) -> None:
        """Commits the ids before the write, so that a second try finds what the first one made."""
        if not writes:
            return
        objects = {
            ref: replace(known, attempted=attempted) for ref, known in application.before.items()
        }
        store, message = self.store, application.letter.message
        with store.write():
            if not store.locks.exists(group.claim.lock):
                raise Revoked
            store.objects.save(objects.values())
            if application.own and (own := objects.get(application.own.ref)):
                assert own.row is not None
                message.object = own.row
                store.objects.link(dict.fromkeys(application.links, own.row))
                store.objects.attach(message.id, own.row)

    def _finish(self, group: Group[Effect], application: Application) -> None:
        message, outdated = application.letter.message, application.outdated
        state = State.SUPERSEDED if outdated and application.letter.is_whole else State.DONE
        group.record(Verdict(message, state, outdated), application)

    def _waiting(self, message: Message, missing: Missing) -> Verdict:
        problem, (awaited, *others) = missing.problem, missing.remotes
        delay = None
        if problem.kind is Kind.NOT_YET:
            delay = retry.after_postponing(self.runtime.settings.retry, message.waited)
            if delay is None:
                problem = OBJECT_NEVER_CAME.problem(type=awaited.type, id=awaited.id)
        return Verdict(
            message,
            State.FAILED if delay is None else State.POSTPONED,
            problem,
            delay,
            waits_for=awaited.names,
            also_needs=[name for remote in others for name in remote.names],
        )

    def _was_taken(self, letter: Letter) -> bool:
        """For a message that could not be read when it came, and can now."""
        key, digest = keeping.seen_as(letter)
        return digest in self.store.seen.find([key]).get(key, ())


def _job_key(letter: Letter) -> str:
    """A repeat with other data, which the operator lets through, is another job."""
    return f"{letter.key}/{identity.digest_of(letter.envelope).hex()[:16]}"
