"""A home with several nodes that is stepped by hand, and ways to damage its systems unnoticed."""

from contextlib import contextmanager

from operator_app.connectors.sql.operations import install
from operator_app.core import codec
from operator_app.core.system import Change
from operator_app.exchange import alerts
from operator_app.exchange.inbound.worker import InboxWorker
from operator_app.exchange.outbound.publishing import ChangeWorker
from operator_app.exchange.outbound.pulling import PullWorker
from operator_app.exchange.outbound.registering import save_records
from operator_app.exchange.workers.runtime import Runtime
from operator_app.host.home import Home
from operator_app.operations import compare, settings
from operator_app.operations.node import Node
from operator_app.store import Store
from tests.support.stepped import HandClock


def go_on(*_):
    return True


class Firm:
    def __init__(self, path, **nodes):
        self.path, self.clock = path, HandClock()
        self.store = Store(Home.at(path), self.clock)
        self.home = Node(self.store)
        self.runtime = Runtime(self.store, self.home.secrets)
        self.names = list(nodes)
        self.configure(nodes=nodes)
        for name, tables in nodes.items():
            if tables.get("system", {}).get("kind") == "sql":
                install(self.home.of_node(name))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.runtime.close()
        self.home.close()

    def configure(self, **tables):
        settings.update(self.home, tables)
        for runtime in self.runtime.all_nodes():
            runtime.refresh()

    def use_handlers(self, node, source):
        (self.path / f"{node}.py").write_text(source, "utf-8")
        self.configure(nodes={node: {"handlers": {"files": [f"{node}.py"]}}})

    def work(self, *names):
        """Lets the named nodes, or all, do all that they can, with time for retries."""
        for _ in range(5):
            self.clock.advance(20)
            for runtime in map(self.runtime.of_node, names or self.names):
                if not runtime.settings.system.in_home:
                    PullWorker(runtime, 1).step()
                for worker in (ChangeWorker(runtime, "changes"), InboxWorker(runtime, "inbox")):
                    while worker.step() == 0:
                        pass

    def save(self, node, type, id, data):
        change = Change(type, id, data is None, None if data is None else codec.encode(data))
        save_records(self.store.of_node(node), self.home.engine, [change])

    def damage(self, node, type, id, data):
        """Writes a record with no change registered."""
        store = self.store.of_node(node)
        row = store.objects.mark_present([(type, id)])[type, id]
        store.records.write([(row, type, None if data is None else codec.encode(data))])

    def records(self, node):
        stored = self.store.of_node(node).records.all()
        return {(type, id): codec.decode(json) for type, id, json in stored}

    def compare(self, *types):
        """Compares, and gives (type, ids, fields) for each difference. All must be readable."""
        self.results = compare.compare(self.home, types, go_on)
        assert [result.problem for result in self.results if result.has_failed] == []
        found = [
            (listed.result.type, listed.difference.ids, sorted(listed.difference.values))
            for listed in compare.differences(self.home, self.results)
        ]
        return sorted(found, key=str)

    def repair(self, source, rows=None):
        """Gives the counts that were announced: to create, to change and to delete."""
        counts = compare.count_repair(self.home, source, rows=rows)
        compare.repair(self.home, source, go_on, rows=rows)
        self.work()
        return counts.create, counts.change, counts.delete

    def troubles(self):
        return [alert.problem.code for alert in alerts.find(self.store, running=False)]


@contextmanager
def unnoticed(shop):
    """What is done to a database meanwhile is not registered."""
    yield
    shop.run("DELETE FROM exchange_changes")
