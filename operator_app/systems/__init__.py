"""The local end of the exchange: the record store, a 1C base or a SQL database."""

from operator_app.connectors.onec.settings import OneCSettings
from operator_app.connectors.records.system import RecordSystem
from operator_app.connectors.sql.settings import SqlSettings
from operator_app.core.settings.root import Settings
from operator_app.core.system import System
from operator_app.host.secrets import Secrets
from operator_app.store import Store


def open_system(settings: Settings, store: Store, secrets: Secrets) -> System:
    # Each system's libraries are loaded only where they are used.
    if isinstance(settings.system, OneCSettings):
        from operator_app.connectors.onec.system import OneCSystem

        return OneCSystem(settings.system, settings.types, store, secrets)
    if isinstance(settings.system, SqlSettings):
        from operator_app.connectors.sql.system import SqlSystem

        return SqlSystem(settings.system, store.home, secrets)
    return RecordSystem(store)
