from tests.support.hubs import bundled_link, foreign_hub, foreign_link, keep

__all__ = ["bundled_link", "foreign_hub", "foreign_link", "keep"]
