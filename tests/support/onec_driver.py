"""Drives the 1C connector call by call, as the exchange does."""

from contextlib import contextmanager
from uuid import uuid4

import pytest

from operator_app.connectors.onec.system import OneCSystem
from operator_app.core import codec
from operator_app.core.clock import Clock
from operator_app.core.problems import Trouble
from operator_app.core.settings.root import from_tables
from operator_app.core.system import Job, Write
from operator_app.host.home import Home
from operator_app.host.secrets import Secrets
from operator_app.store import Store
from operator_app.store.notes import SYSTEM, positions_of

PRODUCT, PRODUCTS = "Catalog.Номенклатура", "Catalog_Номенклатура"
PARTNER, PARTNERS = "Catalog.Контрагенты", "Catalog_Контрагенты"
ORDER, ORDERS = "Document.ЗаказКлиента", "Document_ЗаказКлиента"


def new_id():
    return str(uuid4())


def ref(type, id):
    return {"$type": type, "$id": id}


@contextmanager
def trouble(cause, **params):
    with pytest.raises(Trouble) as raised:
        yield
    problem = raised.value.problem
    assert problem.code == cause.code, problem
    assert problem.params.items() >= params.items()
    assert problem.title() and "{" not in problem.advice()


class StillClock(Clock):
    seconds = 0.0

    def steady(self):
        return self.seconds

    def now(self):
        return 1_800_000_000 + self.seconds


class Driver:
    def __init__(self, folder, system, rules, has_handlers=False):
        home, self.clock = Home.at(folder), StillClock()
        settings = from_tables({"system": system, "types": rules})
        self.store = Store(home, self.clock)
        self.system = OneCSystem(
            settings.system, settings.types, self.store, Secrets(home), has_handlers
        )
        self.notices = []

    def close(self):
        self.system.close()
        self.store.close()

    @property
    def positions(self):
        return self.store.notes.topic(positions_of(SYSTEM))

    def put(self, positions):
        self.store.notes.put(positions_of(SYSTEM), positions)

    def batches(self, confirm=True):
        for batch in self.system.pull(self.positions):
            self.put(batch.positions)
            self.notices += batch.notices
            yield batch
            if batch.receipt is not None:
                if not confirm:
                    return
                self.system.confirm(batch.receipt)

    def changes(self, confirm=True):
        return [change for batch in self.batches(confirm) for change in batch.changes]

    def pull(self, type=None):
        """{id: content}, with None for a deletion."""
        return {
            change.id: None if change.deleted else codec.decode(change.content)
            for change in self.changes()
            if type in (None, change.type)
        }

    def write(self, type, id, content, new=True, **more):
        content = None if content is None else codec.encode(content)
        with self.system.session() as session:
            (outcome,) = session.write([Job("key", [Write(type, id, content, new, **more)])])
        return outcome

    def update(self, type, id, content):
        return self.write(type, id, content, new=False)
