"""Lists the connectors. No other code outside a connector's folder names one."""

from operator_app.core.connector import Connector, load

# In the order in which the window offers them. The first system is a new node's.
FOLDERS = (
    "records",
    "onec",
    "sql",
    "hub",
    "kafka",
    "commerceml",
)

CONNECTORS: tuple[Connector, ...] = tuple(load(f"connectors.{name}:CONNECTOR") for name in FOLDERS)
BY_KIND = {kind: connector for connector in CONNECTORS for kind in connector.kinds}
SYSTEMS = {each.system.settings: each.system for each in CONNECTORS if each.system}
CHANNELS = {each.channel.settings: each.channel for each in CONNECTORS if each.channel}
