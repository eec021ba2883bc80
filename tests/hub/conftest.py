from tests.support.hubs import bundled_link, foreign_hub, keep

__all__ = ["bundled_link", "foreign_hub", "keep"]
