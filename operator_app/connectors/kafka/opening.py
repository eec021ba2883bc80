"""Opens a Kafka channel, if the client library is installed."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from operator_app.connectors.kafka.causes import NOT_INSTALLED
from operator_app.connectors.kafka.settings import KafkaSettings
from operator_app.host.home import Home
from operator_app.host.secrets import Secrets

if TYPE_CHECKING:
    from operator_app.connectors.kafka.channel import KafkaChannel


def open_kafka(name: str, settings: KafkaSettings, home: Home, secrets: Secrets) -> "KafkaChannel":
    if find_spec("confluent_kafka") is None:
        raise NOT_INSTALLED()
    from operator_app.connectors.kafka.channel import KafkaChannel

    return KafkaChannel(name, settings, home, secrets)
