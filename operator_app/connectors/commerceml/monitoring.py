"""What the export queue tells `status` and the notices."""

from collections.abc import Iterator

from operator_app.connectors.commerceml import causes, wholeness
from operator_app.connectors.commerceml.export_store import Exports
from operator_app.connectors.commerceml.exports import ExportState
from operator_app.core.alerts import Alert, Source
from operator_app.store import Store


def counts(store: Store) -> dict[ExportState, int]:
    return Exports(store).counts()


def alerts(store: Store) -> Iterator[Alert]:
    exports, now = Exports(store), store.clock.now()
    overdue = sum(wholeness.is_overdue(each, now) for each in exports.newest([ExportState.WAITING]))
    if stuck := overdue + len(exports.ids([ExportState.FAILED, ExportState.HELD])):
        yield Alert("exports", causes.EXPORTS_STUCK.problem(count=stuck))


def sources(store: Store) -> Iterator[Source]:
    if hours := store.notes.settings().alerts.export_silence_hours:
        last = next((export.created for export in Exports(store).newest(limit=1)), None)
        yield Source("/exports", causes.NO_EXPORT_CAME, hours, last)  # no channel has this name
