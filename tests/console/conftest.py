from tests.exchange.conftest import make_node, shop

__all__ = ["make_node", "shop"]
