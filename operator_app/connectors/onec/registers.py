"""Keeps balances and slices up to date: reads again what changed, and reports what differs.

The home keeps each table's rows, and objects are completed from there, so reading a product
takes no further call. A feed shows only the new records of a document, so the home also keeps
which rows each document has touched.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

import msgspec

from operator_app.connectors.onec import causes
from operator_app.connectors.onec.entity import Entity
from operator_app.connectors.onec.lookup import Lookup
from operator_app.connectors.onec.paging import Cursor, Pager
from operator_app.connectors.onec.service import Service
from operator_app.connectors.onec.settings import OneCSettings, RegisterSettings
from operator_app.connectors.onec.virtual_table import Row, VirtualTable
from operator_app.core import codec
from operator_app.core.batches import batched
from operator_app.core.system import Change, Pulled
from operator_app.store import Store

CHANGES_IN_A_BATCH = 500
MOST_READ_BY_ID = 500  # for more rows, the whole table takes fewer calls
INDEXING_SECONDS = 2.0  # at a time; then the node's changes get their turn

# The topics of one table's notes.
_STATE = "state"
_ROWS = "rows"  # by id
_TOUCHED = "touched"  # for each record set, the ids of its rows
_STALE = "stale"  # the ids that have to be read again
_CHANGED = "changed"  # the ids that have yet to be reported, each with the revision that changed it
_DATED = "dated"  # for each `Period` to come, the ids that get a new value then


class StoredTable:
    """What the home keeps of one entry of `registers`."""

    def __init__(self, store: Store, name: str) -> None:
        self._notes = store.notes
        self._prefix = f"1c register/{name}/"

    def get(self, topic: str, name: str) -> str | None:
        return self._notes.get(self._prefix + topic, name)

    def all(self, topic: str) -> dict[str, str]:
        return self._notes.topic(self._prefix + topic)

    def put(self, topic: str, values: Mapping[str, str | None]) -> None:
        if values:
            self._notes.put(self._prefix + topic, values)

    def row(self, id: str) -> bytes | None:
        text = self.get(_ROWS, id)
        return text.encode() if text else None

    def ids(self) -> list[str]:
        return sorted(self.all(_ROWS))

    def report_all(self) -> int:
        """Has every row reported; returns how many there are."""
        ids = self.ids()
        self.put(_CHANGED, dict.fromkeys(ids, "0"))
        return len(ids)

    def distrust(self) -> None:
        """Has the register read again, records and all."""
        self.put(_STATE, {"read at": None, "indexed": None})


def attached_fields(store: Store, settings: OneCSettings, entity: Entity, id: str) -> Row:
    """The fields that registers add to one object. There are none until a register is read."""
    fields: Row = {}
    for name, register in settings.registers.items():
        stored = StoredTable(store, name)
        if register.attach and stored.get(_STATE, "owner") == entity.type:
            row, empty = codec.decode(stored.row(id) or b"{}"), 0 if register.is_balance else None
            fields |= {field: row.get(source, empty) for field, source in register.attach.items()}
    return fields


class Tracker:
    """Follows one entry of `registers`. Only `read_all` may be called beside the pull."""

    def __init__(
        self, service: Service, store: Store, name: str, settings: RegisterSettings
    ) -> None:
        self._service = service
        self._store = store
        self._name = name
        self._settings = settings
        self._stored = StoredTable(store, name)
        self._table = VirtualTable(service, settings)
        self.type = self._table.owner or name  # whose objects hold the values

    def begin(self) -> bool:
        """Reads a table that is new, or is now defined otherwise; returns whether it was."""
        stored = self._stored
        definition = codec.encode_text(msgspec.structs.replace(self._settings, interval=1))
        if stored.get(_STATE, "definition") == definition:
            return False
        stored.distrust()
        self.read_all()
        with self._store.write():
            # Objects that were never sent are a full load's business.
            changed = stored.all(_CHANGED)
            known = self._store.objects.find((self.type, id) for id in changed)
            stored.put(_CHANGED, {id: None for id in changed if (self.type, id) not in known})
            stored.put(_STATE, {"definition": definition, "owner": self._table.owner})
        return True

    def notice(self, changes: Iterable[Change]) -> None:
        """Marks the rows that changed records touch now, and those that they touched before."""
        stored, register = self._stored, self._table.register
        records = {it.id: self._records_in(it) for it in changes if it.type == register.type}
        with self._store.write():
            for id, rows in records.items():
                if rows is None:
                    stored.distrust()
                    continue
                before = codec.decode(stored.get(_TOUCHED, id) or "[]")
                stored.put(_STALE, dict.fromkeys({*before, *self._remember(id, rows)}, ""))

    def pull(self, is_first: bool) -> Iterator[Pulled]:
        stored, settings = self._stored, self._service.settings
        if settings.exchange_plan:
            self._index()
            self._notice_dates()
        stale = stored.all(_STALE)
        age = abs(self._store.clock.now() - float(stored.get(_STATE, "read at") or 0))
        is_due = age >= self._settings.interval or (is_first and not settings.exchange_plan)
        if is_due or len(stale) > MOST_READ_BY_ID:
            self.read_all(stale)
        elif stale:
            revision = stored.get(_STATE, "revision")
            self._save(stale, self._table.read(stale), revision, stale)
        yield from self._report()

    def read_all(self, stale: Collection[str] = ()) -> None:
        stored, table = self._stored, self._table
        revision, began = stored.get(_STATE, "revision"), self._store.clock.now()
        before, rows = stored.all(_ROWS), table.read_all()
        if table.rows_left_out and not rows and not stored.get(_STATE, "read at"):
            self._store.journal.write(causes.ONEC_NO_ROW_COUNTS.problem(name=self._name))
        # Paging may have passed over a row, so one that seems gone is asked for by its id.
        gone = [id for id in before.keys() - rows.keys() if self._vanished(id) != before[id]]
        rows |= table.read(gone)
        differing = [id for id, row in rows.items() if codec.encode_text(row) != before.get(id)]
        self._save({*gone, *differing}, rows, revision, stale)
        stored.put(_STATE, {"read at": str(began)})

    def _save(
        self, ids: Collection[str], rows: dict[str, Row], revision: str | None, stale: Iterable[str]
    ) -> None:
        stored = self._stored
        with self._store.write():
            if stored.get(_STATE, "revision") != revision:  # what another saved may be newer
                stored.put(_STALE, dict.fromkeys(ids, ""))
                return
            texts = {
                id: codec.encode_text(rows[id]) if id in rows else self._vanished(id) for id in ids
            }
            stored.put(_STALE, dict.fromkeys(stale))
            if texts := {id: text for id, text in texts.items() if text != stored.get(_ROWS, id)}:
                revision = str(int(revision or 0) + 1)
                stored.put(_ROWS, texts)
                stored.put(_CHANGED, dict.fromkeys(texts, revision))
                stored.put(_STATE, {"revision": revision})

    def _vanished(self, id: str) -> str | None:
        last = self._stored.row(id)
        row = self._table.vanished(codec.decode(last)) if last else None
        return codec.encode_text(row) if row else None

    def _report(self) -> Iterator[Pulled]:
        stored = self._stored
        changed = stored.all(_CHANGED)
        for ids in batched(changed, CHANGES_IN_A_BATCH):
            if self._table.owner:
                found = Lookup(self._service).read((self.type, id) for id in ids)
                changes = [
                    Change(*ref, content=content if isinstance(content, bytes) else None)
                    for ref, content in found.items()
                ]
            else:
                rows = {id: stored.row(id) for id in ids}
                changes = [Change(self.type, id, row is None, row) for id, row in rows.items()]
            yield Pulled(changes)
            with self._store.write():
                done = [id for id in ids if stored.get(_CHANGED, id) == changed[id]]
                stored.put(_CHANGED, dict.fromkeys(done))

    def _records_in(self, change: Change) -> list[Row] | None:
        """None if they cannot be read."""
        ref, content = (change.type, change.id), change.content
        if content is None and not change.deleted:
            found = Lookup(self._service).read([ref]).get(ref)
            if not isinstance(found, bytes | None):
                return None
            content = found
        return _records(codec.decode(content)) if content else []

    def _remember(self, id: str, records: list[Row]) -> set[str]:
        """Notes what a record set touches, and returns that."""
        stored, table, dated = self._stored, self._table, defaultdict(set)
        records = [record for record in records if table.counts(record)]
        ids = {table.id_of(record) for record in records}
        stored.put(_TOUCHED, {id: codec.encode_text(sorted(ids)) if ids else None})
        if not self._settings.is_balance:
            now = table.now()
            for record in records:
                if (record.get("Period") or "") > now:
                    dated[record["Period"]].add(table.id_of(record))
        for period, due in dated.items():
            stored.put(_DATED, {f"{period} {id}": codec.encode_text(sorted(due))})
            stored.put(_STATE, {"due": min(period, stored.get(_STATE, "due") or period)})
        return ids

    def _notice_dates(self) -> None:
        stored, now = self._stored, self._table.now()
        if (due := stored.get(_STATE, "due")) is None or due > now:
            return
        with self._store.write():
            dated = stored.all(_DATED)
            come = [name for name in dated if name[: len(now)] <= now]
            stored.put(_STALE, {id: "" for name in come for id in codec.decode(dated[name])})
            stored.put(_DATED, dict.fromkeys(come))
            later = (name[: len(now)] for name in dated.keys() - come)
            stored.put(_STATE, {"due": min(later, default=None)})

    def _index(self) -> None:
        """Goes once through the record sets that are older than the exchange."""
        stored, register, clock = self._stored, self._table.register, self._store.clock
        cursor = msgspec.json.decode(stored.get(_STATE, "indexed") or "{}", type=Cursor)
        pager, until = Pager(self._service, register), clock.steady() + INDEXING_SECONDS
        while not cursor.finished and clock.steady() < until:
            page, cursor = pager.after(cursor)
            with self._store.write():
                for values in page:
                    id = register.id_of(values)
                    self._remember(id, _records(register.shape.content(values)))
                stored.put(_STATE, {"indexed": codec.encode_text(cursor)})
                if cursor.finished:  # a set may have lost a row before its turn came
                    stored.put(_STATE, {"read at": None})


def _records(content: dict[str, Any]) -> list[Row]:
    records: list[Row] = content.get("RecordSet", [content])
    return records
