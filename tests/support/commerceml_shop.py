"""A home whose exports a test steps through by hand."""

import itertools
import os

import msgspec

from operator_app.connectors.commerceml import browsing, folder, queue, remarks
from operator_app.connectors.commerceml.export_store import Exports
from operator_app.connectors.commerceml.processor import Processor
from operator_app.connectors.commerceml.storefront import Storefront
from operator_app.core.settings.root import from_tables, merged, to_tables
from operator_app.host.home import Home
from operator_app.host.secrets import Secrets
from operator_app.store import Store
from operator_app.store.locks import Owner
from tests.support.stepped import HandClock

QUIET = 120


class Shop:
    def __init__(self, path, url="sqlite:///storefront.db"):
        self.clock = HandClock()
        self.home = Home.at(path / "home")
        self.store = Store(self.home, self.clock)
        self.secrets = Secrets(self.home)
        self.drop_folder = path / "watched"
        self.drop_folder.mkdir(exist_ok=True)
        self._outside = (path / f"files-{number}" for number in itertools.count())
        self.configure(storefront={"url": url}, exports={"folder": str(self.drop_folder)})

    def configure(self, **tables):
        self.settings = from_tables(merged(to_tables(self.store.notes.settings()), tables))
        self.store.notes.save_settings(self.settings)
        self.processor = self.new_processor()
        self.watched = folder.WatchedFolder(self.store, self.settings)

    def new_processor(self, thread="exports", **options):
        return Processor(self.store, self.settings, self.secrets, Owner("run", thread), **options)

    def close(self):
        self.store.close()

    def write(self, files, into=None):
        into = into or next(self._outside)
        for name, content in files.items():
            (into / name).parent.mkdir(parents=True, exist_ok=True)
            (into / name).write_bytes(content)
            os.utime(into / name, (self.clock.wall, self.clock.wall))
        return into

    def add(self, files=None, **xml_files):
        """Queues one whole export; `offers=…` is offers.xml, and `catalog=…` import.xml."""
        named = {f"{name.replace('catalog', 'import')}.xml": xml for name, xml in xml_files.items()}
        return queue.add(self.store, [self.write({**(files or {}), **named})]).id

    def apply(self, files=None, **xml_files):
        id = self.add(files, **xml_files)
        self.work()
        return self.export(id)

    def drop(self, files):
        """Puts files into the watched folder, and lets them be taken."""
        self.write(files, self.drop_folder)
        self.watched.look()
        self.clock.advance(folder.SETTLING)
        self.watched.look()

    def work(self):
        while self.processor.work():
            pass

    def wait_quietly(self):
        self.clock.advance(QUIET + 1)
        self.work()

    def act(self, id, action):
        queue.act(self.store, id, action)
        self.work()
        return self.export(id)

    def export(self, id):
        return Exports(self.store).get(id)

    def exports(self):
        return Exports(self.store).newest()[::-1]

    def states(self):
        return [export.state for export in self.exports()]

    def remarks(self, export):
        found = remarks.read(self.home, export.id)
        return [(r.file, r.line, r.id, r.problem.code) for r in found]

    def ask(self, question, *arguments):
        storefront = Storefront(self.settings.storefront, self.home, self.secrets)
        try:
            return question(storefront, *arguments)
        finally:
            storefront.close()

    def sql(self, statement):
        return self.ask(Storefront.rows, statement)

    def forbid_writes(self, table):
        """From now on the storefront's database refuses to change a row of the table."""
        for event in ("INSERT", "UPDATE", "DELETE"):
            trigger = f"CREATE TRIGGER no_{event}_{table} AFTER {event} ON {table} FOR EACH ROW"
            if self.settings.storefront.url.startswith("sqlite"):
                self.ask(Storefront.run, f"{trigger} BEGIN SELECT RAISE(ABORT, 'forbidden'); END")
            else:
                self.ask(
                    Storefront.run,
                    "CREATE OR REPLACE FUNCTION forbid() RETURNS trigger LANGUAGE plpgsql "
                    "AS $$ BEGIN RAISE 'forbidden'; END $$",
                )
                self.ask(Storefront.run, f"{trigger} EXECUTE FUNCTION forbid()")

    def products(self):
        everything = self.ask(lambda storefront: list(browsing.all_products(storefront)))
        return {product.id: product for product in everything}

    def offers(self):
        return {o.id: o for product in self.products().values() for o in product.offers}

    def shown(self, id):
        """The content of each of a product's pictures."""
        folder = self.home.path / self.settings.storefront.pictures
        return [(folder / picture.file).read_bytes() for picture in self.products()[id].pictures]

    def active(self):
        return {id for id, product in self.products().items() if product.active}

    def dump(self):
        return msgspec.to_builtins(self.products())


def ids(numbers):
    return {f"p{number}" for number in numbers}
