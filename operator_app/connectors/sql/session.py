"""One transaction for a group of messages: their writes, their keys and their handlers' queries."""

from collections import ChainMap
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from itertools import islice
from typing import Any

from operator_app.connectors.sql.batch import write_all
from operator_app.connectors.sql.causes import (
    SQL_FAILED,
    SQL_LEFT_OPEN,
    SQL_REFUSED,
    SQL_TRANSACTION_LOST,
)
from operator_app.connectors.sql.dialect import Dialect
from operator_app.connectors.sql.ledger import Ledger
from operator_app.connectors.sql.lending import Lent
from operator_app.connectors.sql.schema import Schema
from operator_app.core.problems import Kind, Problem, Trouble
from operator_app.core.references import Ref
from operator_app.core.system import Done, Job, Session
from operator_app.host.secrets import scrub
from operator_app.host.sql_url import driver_error, is_database_error, outage_of, outages, reason_of

MESSAGE = "message"  # the savepoint around one try
LONGEST_STRIDE = 4096


class SqlSession(Session):
    """The transaction begins with the first write, so that reading holds no lock."""

    def __init__(self, dialect: Dialect, schema: Schema, ledger: Ledger, lent: Lent) -> None:
        self._dialect = dialect
        self._schema = schema
        self._ledger = ledger
        self._lent = lent
        self._held = ExitStack()
        self._begun = self._guarded = self._lending = False
        self._stride = LONGEST_STRIDE  # how many jobs are tried together
        self._chosen: dict[Ref, str] = {}  # the database's ids for the ids that were offered

    def applied(self, keys: Collection[str]) -> dict[str, list[Ref]]:
        with outages(self._dialect.database):
            return self._ledger.applied(keys)

    def write(self, jobs: Sequence[Job]) -> list[Done | Problem]:
        """After a failure it goes on with one job, then two, then four, to find the culprit."""
        outcomes: list[Done | Problem] = []
        with outages(self._dialect.database):
            while some := jobs[len(outcomes) : len(outcomes) + self._stride]:
                tried = self._try(some)
                if not isinstance(tried, Problem):
                    outcomes += tried
                    self._stride = min(2 * self._stride, LONGEST_STRIDE)
                elif len(some) > 1:
                    self._stride = 1
                else:
                    self._schema.forget()
                    return [*outcomes, tried]
        return outcomes

    def _try(self, jobs: Sequence[Job]) -> list[Done] | Problem:
        """Writes all of the jobs or none."""
        self._be_in_transaction()
        lending, self._lending = self._lending, False
        if not lending:
            self._dialect.begin_savepoint(MESSAGE)
        chosen = ChainMap({}, self._chosen)
        try:
            if lending and self._lent.take_back():
                raise SQL_LEFT_OPEN()
            done = self._apply(jobs, chosen)
            self._dialect.end_savepoint(MESSAGE)
        except Exception as error:
            problem = problem_of(self._dialect, error, _type_of(jobs[0]))
            self._undo()
            return problem
        self._chosen |= chosen.maps[0]
        return done

    def _apply(self, jobs: Sequence[Job], chosen: ChainMap[Ref, str]) -> list[Done]:
        writes = [write for job in jobs for write in job.writes]
        written, refs = [], []
        if writes:
            last_change = self._ledger.last_change()
            written = write_all(self._schema, writes, chosen)
            refs = [(write.type, done.id) for write, done in zip(writes, written, strict=True)]
            self._ledger.forget_echoes(last_change, set(refs))
        each_ref, each_written = iter(refs), iter(written)
        self._ledger.record([(job.key, list(islice(each_ref, len(job.writes)))) for job in jobs])
        return [Done(list(islice(each_written, len(job.writes)))) for job in jobs]

    def database(self) -> Any:
        if not self._lending:
            with outages(self._dialect.database):
                self._be_in_transaction()
                if not self._guarded:
                    self._dialect.guard()
                    self._guarded = True
                self._dialect.begin_savepoint(MESSAGE)
            self._lent.lend(self._dialect.database.connection())
            self._lending = True
        return self._lent

    def abandon(self) -> None:
        if self._lending:
            self._lending = False
            self._lent.take_back()
            with outages(self._dialect.database):
                self._undo()

    def _undo(self) -> None:
        self._be_in_transaction()
        self._dialect.undo_savepoint(MESSAGE)

    def _be_in_transaction(self) -> None:
        if not self._begun:
            self._held.enter_context(self._dialect.writing())
            self._begun = True
        elif not self._dialect.in_transaction():
            raise SQL_TRANSACTION_LOST()

    def commit(self) -> None:
        self.abandon()  # queries whose message was never written have no key to commit with
        if self._begun:
            with outages(self._dialect.database):
                self._be_in_transaction()
                self._dialect.run("SELECT 1")  # COMMIT of a broken transaction reports no error
                if self._guarded:
                    self._dialect.end_guard()
                self._dialect.run("COMMIT")

    def close(self) -> None:
        """Rolls back whatever was not committed."""
        self._lent.take_back()
        database = self._dialect.database
        with self._held, outages(database):
            if not database.is_closed() and self._dialect.in_transaction():
                self._dialect.run("ROLLBACK")


def problem_of(dialect: Dialect, error: Exception, type: str) -> Problem:
    """What an error says about an object of this type. Raises it again if it says nothing."""
    if isinstance(error, Trouble) and error.problem.kind is not Kind.OUTAGE:
        return error.problem
    if not is_database_error(error) or outage_of(dialect.database, error):
        raise error
    cause = SQL_REFUSED if dialect.blames_data(driver_error(error)) else SQL_FAILED
    return cause.problem(type=type, reason=reason_of(error), detail=scrub(str(driver_error(error))))


def _type_of(job: Job) -> str:
    return job.writes[0].type if job.writes else job.key
