"""Kafka as a channel. Its client library is an optional extra."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from operator_app.core.causes.kafka import NOT_INSTALLED
from operator_app.core.settings.kafka import KafkaSettings
from operator_app.host.home import Home
from operator_app.host.secrets import Secrets

if TYPE_CHECKING:
    from operator_app.channels.kafka.channel import KafkaChannel


def open_kafka(name: str, settings: KafkaSettings, home: Home, secrets: Secrets) -> "KafkaChannel":
    if find_spec("confluent_kafka") is None:
        raise NOT_INSTALLED()
    from operator_app.channels.kafka.channel import KafkaChannel

    return KafkaChannel(name, settings, home, secrets)
