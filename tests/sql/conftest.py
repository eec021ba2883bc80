from tests.support.shop import postgres_url, shop  # noqa: F401
