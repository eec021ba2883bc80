from tests.sql.twins import twins  # noqa: F401
from tests.support.shop import clerk, postgres_url, shop  # noqa: F401
