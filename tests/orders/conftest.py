import pytest

from tests.support.commerceml_orders import SENDERS
from tests.support.commerceml_site import Site


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path / "shop") as site:
        yield site


@pytest.fixture(params=SENDERS)
def onec(request, site):
    return request.param(site.url)
