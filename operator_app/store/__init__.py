"""The only door to the home's database."""

from contextlib import closing

from operator_app.core.causes.home import HOME_BUSY
from operator_app.core.clock import Clock
from operator_app.host.control import EngineLink
from operator_app.host.home import Home
from operator_app.store import backups
from operator_app.store.changes import Changes
from operator_app.store.claims import Claims
from operator_app.store.database import Database
from operator_app.store.health import HealthBoard
from operator_app.store.journal import Journal
from operator_app.store.locks import Locks
from operator_app.store.metrics import Metrics
from operator_app.store.migrations import MIGRATIONS
from operator_app.store.moves import Moves
from operator_app.store.notes import Notes
from operator_app.store.objects import Objects
from operator_app.store.queues import Queues
from operator_app.store.records import Records
from operator_app.store.seen import Seen
from operator_app.store.waits import Waits


class Store:
    """Any thread may use it. `with store.write():` makes several calls one transaction."""

    def __init__(self, home: Home, clock: Clock | None = None) -> None:
        home.keep_private()
        self.home = home
        self.clock = clock = clock or Clock()
        self.database = database = Database(home.database, MIGRATIONS, self._before_migration)
        self.write = database.write

        self.notes = Notes(database)
        self.health = HealthBoard(database, self.notes)
        self.journal = Journal(database, clock)
        self.metrics = Metrics(database, clock)
        self.locks = Locks(database, clock)

        self.objects = Objects(database)
        self.records = Records(database)

        self.queues = Queues(database, clock, self.metrics)
        self.claims = Claims(database, clock, self.queues, self.locks, self.notes, self.metrics)
        self.moves = Moves(database, clock, self.notes)
        self.waits = Waits(database, clock)
        self.changes = Changes(database, clock, self.queues, self.objects, self.waits)
        self.seen = Seen(database)

    def close(self) -> None:
        self.database.close()

    def _before_migration(self, database: Database, version: int) -> None:
        with closing(EngineLink(self.home)) as engine:
            if older := engine.report():  # it would go on working by the old schema
                raise HOME_BUSY(pid=older.pid)
        folder, now = self.home.folder(backups.FOLDER), self.clock.now()
        backups.write(database, backups.dated(folder, f"schema-{version}", now), now)
