from typing import Annotated

from msgspec import Meta

from operator_app.core.settings.base import ChannelSettings


class KafkaSettings(ChannelSettings, frozen=True, kw_only=True, tag="kafka"):
    brokers: Annotated[str, Meta(title="Brokers")]
    topic: Annotated[str, Meta(title="Topic")]
