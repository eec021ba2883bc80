from tests.support.hubs import bundled_link, foreign_hub, foreign_link, keep
from tests.support.kafka import broker, kafka_link

__all__ = ["broker", "bundled_link", "foreign_hub", "foreign_link", "kafka_link", "keep"]
