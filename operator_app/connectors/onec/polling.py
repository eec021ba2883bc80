"""Finds the changes of a base that has no exchange plan, by comparing each `DataVersion`."""

from collections.abc import Iterator

from operator_app.connectors.onec.causes import ONEC_NOT_PUBLISHED
from operator_app.connectors.onec.entity import Entity
from operator_app.connectors.onec.lookup import Lookup
from operator_app.connectors.onec.paging import SMALL_ROWS, Pager
from operator_app.connectors.onec.service import Service
from operator_app.connectors.onec.shapes import Values
from operator_app.core import codec
from operator_app.core.batches import batched
from operator_app.core.system import Change, Pulled
from operator_app.store import Store

CHANGES_IN_A_BATCH = 500

_POLLED = "1c polled"  # for each type, when it was last gone through
_VERSIONS = "1c versions/"  # a topic for each type


def poll_soon(store: Store, type: str) -> None:
    with store.write():
        if store.notes.get(_POLLED, type):
            store.notes.put(_POLLED, {type: "0"})


class Poller:
    def __init__(self, service: Service, store: Store) -> None:
        self._service = service
        self._store = store

    def pull(self, is_first: bool) -> Iterator[Pulled]:
        notes, settings = self._store.notes, self._service.settings
        for type in settings.types:
            last, now = notes.get(_POLLED, type), self._store.clock.now()
            if is_first or abs(now - float(last or 0)) >= settings.poll_interval:
                entity = self._service.published(type)
                if entity is None:
                    raise ONEC_NOT_PUBLISHED(types=type)
                yield from self._poll(entity, is_new=last is None)
                # Counted from the end, so that a slow base gets its rest.
                notes.put(_POLLED, {type: str(self._store.clock.now())})

    def _poll(self, entity: Entity, is_new: bool) -> Iterator[Pulled]:
        """In a type that `is_new`, objects that were never sent are a full load's business."""
        type, topic = entity.type, _VERSIONS + entity.type
        stored = self._store.notes.topic(topic)
        unseen = set(stored)
        has_versions = "DataVersion" in entity.shape.sources
        params = {"$select": "Ref_Key,DataVersion"} if has_versions else {}
        for page in Pager(self._service, entity, params, SMALL_ROWS if has_versions else 1):
            versions = {entity.id_of(row): _version(entity, row) for row in page}
            unseen -= versions.keys()
            differing = {id: it for id, it in versions.items() if it != stored.get(id)}
            known = self._store.objects.find((type, id) for id in differing) if is_new else {}
            changed = [id for id in differing if not is_new or id in stored or (type, id) in known]
            for ids in batched(changed, CHANGES_IN_A_BATCH):
                yield Pulled(self._changes(type, ids))
            if differing:
                self._store.notes.put(topic, differing)
        # Paging may have passed over an object, so one that seems gone is asked for by its id.
        for ids in batched(unseen, CHANGES_IN_A_BATCH):
            changes = self._changes(type, ids)
            yield Pulled(changes)
            self._store.notes.put(topic, {it.id: None for it in changes if it.deleted})

    def _changes(self, type: str, ids: list[str]) -> list[Change]:
        return list(Lookup(self._service).changes([(type, id) for id in ids]).values())


def _version(entity: Entity, row: Values) -> str:
    """A register's records have no version, so their content has to serve."""
    return str(row.get("DataVersion") or codec.digest(entity.content(row)).hex())
