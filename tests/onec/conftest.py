import pytest

from tests.support.onec import onec, recorded_onec  # noqa: F401
from tests.support.onec_driver import Driver


@pytest.fixture
def connect(tmp_path):
    """Connects to a stand-in. Called again, it is the same home after a restart."""
    drivers = []

    def connect(stand_in, rules=None, has_handlers=False, **settings):
        system = stand_in.settings(**settings)
        drivers.append(Driver(tmp_path / "home", system, rules or {}, has_handlers))
        return drivers[-1]

    yield connect
    for driver in drivers:
        driver.close()


@pytest.fixture
def driver(connect, onec):  # noqa: F811
    return connect(onec)
