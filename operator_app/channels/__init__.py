"""Transports to other nodes. They know no SQL."""

from operator_app.connectors.hub.settings import HubSettings
from operator_app.core.channel import Channel
from operator_app.core.settings.root import AnyChannelSettings
from operator_app.host.home import Home
from operator_app.host.secrets import Secrets


def open_channel(name: str, settings: AnyChannelSettings, home: Home, secrets: Secrets) -> Channel:
    # Each transport's library is loaded only where it is used.
    if isinstance(settings, HubSettings):
        from operator_app.connectors.hub.channel import HubChannel

        return HubChannel(name, settings, home, secrets)
    from operator_app.connectors.kafka.opening import open_kafka

    return open_kafka(name, settings, home, secrets)
