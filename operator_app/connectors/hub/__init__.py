"""The client of a hub: the bundled one, or any other that sends, receives and acknowledges."""

from operator_app.connectors.hub.settings import HubSettings
from operator_app.core.connector import ChannelKind, Connector, Secret
from operator_app.core.languages import later

CONNECTOR = Connector(
    title=later("Hub"),
    icon="access-point-network",
    channel=ChannelKind(HubSettings, "connectors.hub.channel:HubChannel", address="url"),
    secrets=(Secret(HubSettings, later("Secret")),),
    choices={
        "auth": {
            "client_credentials": later("OAuth 2.0: client id and secret"),
            "basic": later("HTTP Basic: user and password"),
            "token": later("A fixed token"),
        },
    },
)
