"""Finds all that calls for the operator: one answer for the window, `status` and the notices."""

from collections.abc import Iterator

from operator_app.connectors.commerceml import wholeness
from operator_app.connectors.commerceml.export_store import Exports
from operator_app.connectors.commerceml.exports import ExportState
from operator_app.core.alerts import Alert
from operator_app.core.causes import alerts as causes
from operator_app.core.settings.root import Settings
from operator_app.store import Store
from operator_app.store.failures import Failures
from operator_app.store.health import Health, Role
from operator_app.store.locks import OVERDUE

EXPECTED_SINCE = "expected since"  # a topic of notes: when the wait for each source began
EXPORTS = "/exports"  # among the sources; no channel can have this name


def find(store: Store, running: bool) -> list[Alert]:
    settings, paused = store.notes.settings(), store.notes.paused_channels()
    found: dict[str, Alert] = {}
    for health in store.health.all():
        if health.problem and _counts(health, settings, paused):
            key = f"down/{health.name}"
            found.setdefault(key, Alert(key, health.problem, health.name, health.since))
    if failed := Failures(store.database).unnoted():
        found["failed"] = Alert("failed", causes.MESSAGES_FAILED.problem(count=failed))
    if stuck := _stuck_exports(store):
        found["exports"] = Alert("exports", causes.EXPORTS_STUCK.problem(count=stuck))
    started = [lock.started for lock in store.locks.all() if lock.messages] if running else []
    if started and store.clock.now() - min(started) > OVERDUE:
        found["overdue"] = Alert("overdue", causes.WORK_OVERDUE.problem(), since=min(started))
    return [*found.values(), *_silences(store, settings, paused)]


def expected(settings: Settings, paused: set[str]) -> set[str]:
    """The sources whose silence is trouble."""
    receiving = {name for name, channel in settings.channels.items() if channel.receives}
    sources = receiving - paused if settings.alerts.silence_hours else set()
    return sources | {EXPORTS} if settings.alerts.export_silence_hours else sources


def _stuck_exports(store: Store) -> int:
    exports, now = Exports(store), store.clock.now()
    overdue = sum(wholeness.is_overdue(each, now) for each in exports.newest([ExportState.WAITING]))
    return overdue + len(exports.ids([ExportState.FAILED, ExportState.HELD]))


def _counts(health: Health, settings: Settings, paused: set[str]) -> bool:
    """A channel's last outage stays on the board while the channel is paused or removed."""
    if health.role not in (Role.SEND, Role.RECEIVE):
        return True
    return health.name in settings.channels and health.name not in paused


def _silences(store: Store, settings: Settings, paused: set[str]) -> Iterator[Alert]:
    began = store.notes.topic(EXPECTED_SINCE)
    for source in sorted(expected(settings, paused) & began.keys()):
        if source == EXPORTS:
            cause, about, hours = causes.NO_EXPORT_CAME, "", settings.alerts.export_silence_hours
            last = next((export.created for export in Exports(store).newest(limit=1)), None)
        else:
            cause, about, hours = causes.NOTHING_RECEIVED, source, settings.alerts.silence_hours
            last = store.health.get(source, Role.RECEIVE).last_data
        since = max(last or 0.0, float(began[source]))
        if store.clock.now() - since > hours * 3600:
            yield Alert(f"silent/{source}", cause.problem(hours=f"{hours:g}"), about, since)
