"""The firm's set-up: 1C and the shop in the office's home, the depot in its own, and the hub."""

import json
from collections import Counter
from contextlib import ExitStack, closing
from decimal import Decimal

from operator_app.connectors.sql.operations import install
from operator_app.core.states import OPEN
from operator_app.operations import hub
from tests.business import process
from tests.business.model import (
    DEPOT,
    ERP,
    EXISTS,
    LINES,
    ORDER,
    PARTNER,
    PRODUCT,
    SHOP,
    TAG,
    Shown,
    cells_of,
)
from tests.business.onec import NO_DATE, OneC, TradeBase
from tests.business.sql import Postgres, Sqlite
from tests.faults.stage import Program, listens
from tests.support.nodes import RealNode
from tests.support.onec import PASSWORD
from tests.support.postgres import fresh_database
from tests.support.wire import closed_port

POLL_SECONDS = 0.2


class Stage(ExitStack):
    """All settings are the defaults, but for shorter waits between polls and between retries."""

    def __init__(self, folder, postgres, bug):
        super().__init__()
        try:
            self._set_up(folder, postgres, bug)
        except BaseException:
            self.close()
            raise

    def _set_up(self, folder, postgres, bug):
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        self._hub_home, port = folder / "hub", closed_port()
        self._hub_url = f"http://127.0.0.1:{port}"
        self._tags = {}  # by place, type and id
        self.base = self.enter_context(TradeBase())
        self.erp = OneC(self.base)
        if postgres:
            self.shop = Postgres(SHOP, self.enter_context(fresh_database(postgres)))
        else:
            self.shop = Sqlite(SHOP, folder / "shop.db")
        self.depot = Sqlite(DEPOT, folder / "depot.db")
        self.places = [self.erp, *map(self.enter_context, map(closing, (self.shop, self.depot)))]
        self.office = self._home("office", {ERP: self._erp(), SHOP: self._sql(self.shop)})
        self.office.set_secret(f"{ERP}.system", PASSWORD)
        self.homes = [self.office, self._home("branch", {DEPOT: self._sql(self.depot)})]
        self.home_of = {ERP: self.office, SHOP: self.office, DEPOT: self.homes[1]}
        for name in (SHOP, DEPOT):
            install(self.home_of[name].node.of_node(name))
        self.engines = {home: self._engine(home, bug) for home in self.homes}
        serve = ["hub", "serve", "--port", str(port)]
        self.hub = Program(self._hub_home, serve, {}, lambda: listens(port), process)
        self.programs = [*self.engines.values(), self.hub]
        for program in self.programs:
            self.callback(program.kill)

    def objects(self):
        """(place, type, tag, cells) for all that the systems hold."""
        found = []
        for place in self.places:
            for type in TAG:
                for id, tag, cells in place.objects(type):
                    self._tags[place.name, type, id] = tag
                    found.append((place.name, type, tag, cells))
        return found

    def messages(self):
        """How many there are in each state, in all homes."""
        counts = Counter()
        for home in self.homes:
            for states in home.store.queues.counts().values():
                counts.update({str(state): count for state, count in states.items()})
        return counts

    def traffic(self):
        """Counts that grow with every message and every write; None while any is on its way."""
        is_busy = any(place.has_changes() for place in self.places)
        messages = self.messages()
        if is_busy or any(messages[state] for state in OPEN):
            return None
        if any(client.waiting for client in hub.clients(self._hub_home)):
            return None
        return messages + self.base.writes

    def take_conflicts(self, home):
        """The operator reads the home's conflicts, and leaves in force what is."""
        found = home.store.conflicts.open()
        home.store.conflicts.settle([each.id for each in found])
        return [
            {
                "node": each.local_node,
                "type": each.ref[0],
                "id": each.ref[1],
                "field": each.conflict.field,
                "kind": each.conflict.kind,
                "lost": json.loads(
                    each.conflict.theirs if each.conflict.ours_is_kept else each.conflict.ours,
                    parse_float=Decimal,
                ),
            }
            for each in found
        ]

    def shown(self, conflict):
        """A conflict in the checker's terms. Call `objects` first, to learn the ids."""
        node, type, field, lost = (conflict[key] for key in ("node", "type", "field", "lost"))
        tag = self._tags.get((node, type, conflict["id"].partition("~")[0]))
        if "~" in conflict["id"] or node == DEPOT:  # the row may be another object's by now
            tag = None
        fields = dict(lost or {}) if field == EXISTS else {field: lost}
        if partner := fields.get("Контрагент"):
            fields["Контрагент"] = self._tags.get((node, PARTNER, partner["$id"]))
        if fields.get("ДатаОтгрузки") == NO_DATE:
            del fields["ДатаОтгрузки"]
        lines = [(row["Номенклатура"]["$id"], row) for row in fields.pop(LINES, None) or ()]
        cells = {} if field == EXISTS and not lost else cells_of(fields, lines)
        return Shown(type, tag, field, conflict["kind"], cells)

    def _erp(self):
        system = self.base.settings(external_ids={ORDER: "НомерПоДаннымКлиента"})
        types = {
            PRODUCT: {"direction": "send"},
            PARTNER: {"natural_key": ["ИНН"], "drop": ["Телефон"]},
            ORDER: {"drop": ["Курьер"]},
        }
        return {"system": system | {"interval": POLL_SECONDS}, "types": types}

    def _sql(self, database):
        system = database.settings() | {"interval": POLL_SECONDS}
        return {"system": system, "types": {PRODUCT: {"direction": "receive"}}}

    def _home(self, name, nodes):
        for node, tables in nodes.items():
            tables["channels"] = {"main": {"kind": "hub", "url": self._hub_url, "client_id": node}}
        home = self.enter_context(RealNode(self.folder / name))
        home.configure(node="", nodes=nodes, retry={"first_delay": 0.2})
        for node in nodes:
            home.set_secret(f"{node}.main", hub.add_client(self._hub_home, node))
        return home

    def _engine(self, home, bug):
        environment = home.environment | {process.BUG_VARIABLE: bug or ""}
        return Program(home.path, ["run"], environment, home.node.engine.report, process)
