"""Finds all that calls for the operator: one answer for the window, `status` and the notices."""

from collections.abc import Iterator

from operator_app.core.alerts import Alert, Source
from operator_app.core.causes import alerts as causes
from operator_app.core.connector import load_all
from operator_app.core.registry import CONNECTORS
from operator_app.core.settings.root import Settings
from operator_app.store import Store
from operator_app.store.health import Health, Role
from operator_app.store.locks import OVERDUE

EXPECTED_SINCE = "expected since"  # a topic of notes: when the wait for each source began


def find(store: Store, running: bool) -> list[Alert]:
    settings, paused = store.notes.settings(), store.notes.paused_channels()
    found: dict[str, Alert] = {}
    for health in store.health.all():
        if health.problem and _counts(health, settings, paused):
            key = f"down/{health.name}"
            found.setdefault(key, Alert(key, health.problem, health.name, health.since))
    if failed := store.queues.count_unnoted():
        found["failed"] = Alert("failed", causes.MESSAGES_FAILED.problem(count=failed))
    for alerts in load_all(connector.alerts for connector in CONNECTORS):
        found |= {alert.key: alert for alert in alerts(store)}
    started = [lock.started for lock in store.locks.all() if lock.messages] if running else []
    if started and store.clock.now() - min(started) > OVERDUE:
        found["overdue"] = Alert("overdue", causes.WORK_OVERDUE.problem(), since=min(started))
    return [*found.values(), *_silences(store)]


def expected(store: Store) -> Iterator[Source]:
    """The sources whose silence is trouble."""
    settings, paused = store.notes.settings(), store.notes.paused_channels()
    for name, channel in sorted(settings.channels.items()):
        if (hours := settings.alerts.silence_hours) and channel.receives and name not in paused:
            last = store.health.get(name, Role.RECEIVE).last_data
            yield Source(name, causes.NOTHING_RECEIVED, hours, last, about=name)
    for sources in load_all(connector.sources for connector in CONNECTORS):
        yield from sources(store)


def _counts(health: Health, settings: Settings, paused: set[str]) -> bool:
    """A channel's last outage stays on the board while the channel is paused or removed."""
    if health.role not in (Role.SEND, Role.RECEIVE):
        return True
    return health.name in settings.channels and health.name not in paused


def _silences(store: Store) -> Iterator[Alert]:
    began = store.notes.topic(EXPECTED_SINCE)
    for name, cause, hours, last, about in expected(store):
        if name in began:
            since = max(last or 0.0, float(began[name]))
            if store.clock.now() - since > hours * 3600:
                yield Alert(f"silent/{name}", cause.problem(hours=f"{hours:g}"), about, since)
