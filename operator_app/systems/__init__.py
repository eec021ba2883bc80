"""The local end of the exchange: the record store, a 1C base or a SQL database."""

from operator_app.core.settings import Settings
from operator_app.core.settings.onec import OneCSettings
from operator_app.core.settings.sql import SqlSettings
from operator_app.core.system import System
from operator_app.host.secrets import Secrets
from operator_app.store import Store
from operator_app.systems.records import RecordSystem


def open_system(settings: Settings, store: Store, secrets: Secrets) -> System:
    # Each system's libraries are loaded only where they are used.
    if isinstance(settings.system, OneCSettings):
        from operator_app.systems.onec import OneCSystem

        return OneCSystem(settings.system, settings.types, store, secrets)
    if isinstance(settings.system, SqlSettings):
        from operator_app.systems.sql import SqlSystem

        return SqlSystem(settings.system, store.home, secrets)
    return RecordSystem(store)
