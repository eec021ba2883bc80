"""Opens a system or a channel through the connector that its settings belong to."""

from operator_app.core.channel import Channel
from operator_app.core.connector import load
from operator_app.core.registry import CHANNELS, SYSTEMS
from operator_app.core.settings.base import ChannelSettings
from operator_app.core.settings.root import Settings
from operator_app.core.system import System
from operator_app.host.home import Home
from operator_app.host.secrets import Secrets
from operator_app.store import Store


def open_system(settings: Settings, store: Store, secrets: Secrets) -> System:
    system: System = load(SYSTEMS[type(settings.system)].open)(settings, store, secrets)
    return system


def open_channel(
    name: str, settings: ChannelSettings, home: Home, secrets: Secrets, store: Store | None = None
) -> Channel:
    kind = CHANNELS[type(settings)]
    channel: Channel = load(kind.open)(name, settings, store if kind.in_home else home, secrets)
    return channel
