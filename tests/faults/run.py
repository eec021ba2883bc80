"""The faults, and the run that deals them out while messages flow."""

import random
import resource
import signal
import threading
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

import apsw

from tests.faults import checker, process
from tests.faults.stage import HOME_BUSY, Stage

DAY = 86400
HANG_TIMEOUT = 4.0  # seconds before the operator aborts


@dataclass
class Result:
    findings: Counter
    faults: Counter
    failures: Counter  # what the operator had to retry, by cause
    written: int
    applied: int


class Run:
    def __init__(self, stage, random):
        self.stage = stage
        self.random = random
        self.faults = Counter()
        self.failures = Counter()
        self._timers = []
        self._locks_seen = {}

    def kill(self):
        """Mostly of one that is at work; now and then of one that is still starting."""
        victim = self.random.choice(self.stage.programs)
        if self.random.random() < 0.9:
            self.wait_for(victim.is_up)
        time.sleep(self.random.uniform(0, 0.4))
        victim.kill()
        self.faults[
            "kill -9 of the hub" if victim is self.stage.hub else "kill -9 of an engine"
        ] += 1
        victim.revive(
            copies=2 if victim is not self.stage.hub and self.random.random() < 0.1 else 1
        )

    def pause(self):
        for child in self.random.choice(self.stage.programs).children:
            child.send_signal(signal.SIGSTOP)
            self.after_a_while(child.send_signal, signal.SIGCONT)

    def full_disk(self):
        """Every write to a file fails, through the limit on a file's size."""

        def limit(pid, size):
            with suppress(ProcessLookupError):
                resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

        victim = self.random.choice(self.stage.programs)
        self.wait_for(victim.is_up)
        for child in victim.children:
            limit(child.pid, 0)
            self.after_a_while(limit, child.pid, resource.RLIM_INFINITY)

    def locked_database(self):
        connection = apsw.Connection(str(self.random.choice(self.stage.nodes).store.home.database))
        connection.set_busy_timeout(60_000)
        connection.execute("BEGIN IMMEDIATE")
        self.after_a_while(connection.close)

    def clock_jump(self):
        victim = self.random.choice(self.stage.programs)
        process.set_clock(victim.clock, self.random.choice([-DAY, 0, DAY]))

    def hanging_handler(self):
        self.stage.write(1, trick="hang", times=1)

    def killing_handler(self):
        self.stage.write(1, trick="kill", times=self.random.choice([1, 1, 2, 4]))

    OTHER_FAULTS = (pause, full_disk, locked_database, clock_jump, hanging_handler, killing_handler)

    def deal(self, fault):
        fault(self)
        self.faults[fault.__name__.replace("_", " ")] += 1

    def after_a_while(self, action, *arguments):
        self._timers.append(
            timer := threading.Timer(self.random.uniform(0.3, 3), action, arguments)
        )
        timer.start()

    def wait_for(self, condition, patience=120.0):
        """Meanwhile does what a service manager and an operator would. False on a timeout."""
        deadline = time.monotonic() + patience
        while not condition():
            if time.monotonic() > deadline:
                return False
            for program in self.stage.programs:
                program.revive()
            for node in self.stage.nodes:
                self._attend_to(node)
            time.sleep(0.05)
        return True

    def calm_down(self, patience):
        """Ends the faults, lets the exchange finish, and stops it."""
        stage = self.stage
        stage.line.share = 0
        for timer in self._timers:
            timer.join()
        applied = None
        while applied != (applied := stage.applied()) or stage.under_way():
            if self.wait_for(lambda: stage.applied() >= stage.expected, patience):
                break
            if applied == stage.applied() and not self.wait_for(lambda: not stage.under_way()):
                break
        self.wait_for(lambda: not stage.under_way() and all(each.is_up() for each in stage.engines))
        for node, engine in zip(stage.nodes, stage.engines, strict=True):
            node.call("stop")
            for child in engine.children:
                child.wait(60)
            self.faults["two engines at once"] += engine.exits[HOME_BUSY]

    def _attend_to(self, node):
        store, now = node.store, time.monotonic()
        for lock in store.locks.all():
            since = self._locks_seen.setdefault((node.name, lock.id), now)
            if lock.messages == 1 and now - since > HANG_TIMEOUT:
                store.of_node(lock.local_node).claims.abort(lock.id)
        failed = "SELECT id, problem ->> 'code' FROM message WHERE state = 'failed'"
        if causes := dict(store.database.rows(failed)):
            self.failures.update(causes.values())
            store.moves.retry(causes)
            node.node.engine.wake()


def run(
    folder,
    seed,
    messages,
    kills,
    *,
    faults=Run.OTHER_FAULTS,
    every=4,
    bad_line=0.01,
    with_kafka=True,
    bug=None,
    patience=20.0,
    progress=lambda done: None,
):
    """One other fault comes with `every` so many kills, each kind in its turn."""
    chance = random.Random(seed)
    with Stage(folder, chance, bad_line, with_kafka, bug) as stage:
        run = Run(stage, chance)
        run.wait_for(lambda: all(program.is_up() for program in stage.programs))
        backlog = max(5 * messages // kills, 2000)
        for done in range(kills):
            if faults and done % every == 0:
                run.deal(faults[done // every % len(faults)])
            stage.write(max(messages * (done + 1) // kills - stage.written, 0))
            run.kill()
            run.wait_for(lambda: stage.expected - stage.applied() < 4 * backlog, patience)
            progress(done + 1)
        run.calm_down(patience)
        faults_met = run.faults + stage.line.met
        findings = checker.check(stage.systems)
        return Result(findings, faults_met, run.failures, stage.written, stage.applied())
