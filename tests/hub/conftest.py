from tests.support.hub_client import clock, join
from tests.support.hubs import bundled_link, foreign_hub, keep

__all__ = ["bundled_link", "clock", "foreign_hub", "join", "keep"]
