"""Two databases with the same tables, and a node on each, joined by hand."""

import os
from contextlib import ExitStack, closing

import pytest

from operator_app.connectors.sql.operations import install
from operator_app.exchange.outbound.pulling import PullWorker
from tests.support.postgres import SERVER_VARIABLE, fresh_database
from tests.support.shop import Shop
from tests.support.stepped import SteppedNode


class Twins:
    def __init__(self, source, target, folder, held):
        self.source, self.target, self.kind = source, target, source.kind
        self._folder, self._held = folder, held

    def create(self, script, tables):
        nodes = []
        for name, shop in (("sender", self.source), ("receiver", self.target)):
            shop.run(script)
            node = SteppedNode(self._folder / name, system=shop.settings(tables))
            nodes.append(self._held.enter_context(node))
            install(node.node)
        self.sender, self.receiver = nodes

    def sent(self):
        PullWorker(self.sender.runtime, 1).step()
        return self.sender.take_outbox()

    def deliver(self, *groups):
        """Applies each list of envelopes by itself, and then lets retries come due."""
        for group in groups:
            self.receiver.apply(*group)
        for _ in range(4):
            if "pending" in self.receiver.states():
                self.receiver.clock.advance(100)
                self.receiver.work()

    def exchange(self):
        self.deliver(self.sent())

    def assert_equal(self, query):
        unfinished = [
            message.problem and (message.problem.title(), message.problem.detail)
            for message in (*self.sender.messages("changes"), *self.receiver.messages())
            if message.state not in ("done", "superseded")
        ]
        assert unfinished == [], unfinished
        held, got = self.source.rows(query), self.target.rows(query)
        assert len(got) == len(held), (held, got)
        differences = [
            (row[0], place, *pair)
            for row, twin in zip(held, got, strict=True)
            for place, pair in enumerate(zip(row, twin, strict=True))
            if pair[0] != pair[1]
        ]
        assert differences == [], differences


@pytest.fixture
def twins(shop, tmp_path):
    with ExitStack() as held:
        url = shop.url.replace("shop.db", "twin.db")
        if shop.kind == "postgres":
            url = held.enter_context(fresh_database(os.environ[SERVER_VARIABLE]))
        target = held.enter_context(closing(Shop(url, tmp_path / "twin-home")))
        yield Twins(shop, target, tmp_path, held)
