from tests.support.kafka import broker, real_broker
from tests.support.peers import at_hub, at_kafka, hub_url
from tests.support.peers import hub_url as hub

__all__ = ["at_hub", "at_kafka", "broker", "hub", "hub_url", "real_broker"]
