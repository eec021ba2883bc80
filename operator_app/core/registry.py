"""Lists the connectors. No other code outside a connector's folder names one."""

from operator_app.core.connector import Connector, load

# In the order in which the window offers them. The first system is a new node's.
FOLDERS = (
    "records",
    "onec",
    "sql",
    "rest",
    "hub",
    "kafka",
    "commerceml",
)

CONNECTORS: tuple[Connector, ...] = tuple(load(f"connectors.{name}:CONNECTOR") for name in FOLDERS)
BY_KIND = {kind: connector for connector in CONNECTORS for kind in connector.kinds}
SYSTEMS = {each.system.settings: each.system for each in CONNECTORS if each.system}
CHANNELS = {each.channel.settings: each.channel for each in CONNECTORS if each.channel}
HOME_SECTIONS = [section for each in CONNECTORS for section in each.sections]
SECRETS = [secret for each in CONNECTORS for secret in each.secrets]
COMPONENTS = {component.name: component for each in CONNECTORS for component in each.components}
QUEUES = [each.queue for each in CONNECTORS if each.queue]
REMEDIES = {remedy.cause.code: remedy for each in CONNECTORS for remedy in each.remedies}
_GOALS = [goal for each in CONNECTORS for goal in each.goals]
GOALS = {goal.key: goal for goal in sorted(_GOALS, key=lambda it: it.title)}
