"""Orders over CommerceML: a query with many waiting, and a large pushed file."""

import io
import tempfile
import tracemalloc
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path

from lxml import etree

from tests.benchmarks.figures import Figure, medians, seconds
from tests.support.commerceml_orders import Order, SmallBusiness
from tests.support.commerceml_site import Site, line, order

LINES = 3


@contextmanager
def new_site():
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder, "shop")) as site:
        yield site, SmallBusiness(site.url)


def bare_pass(content):
    for _, element in etree.iterparse(io.BytesIO(content), tag="{*}Документ"):
        element.clear()


def push(onec, content):
    assert onec.call("file", content, filename="orders.xml") == ["success"]


def queue_all(site):
    while site.receiving.step() == 0:
        pass


def taking(content, count, to_the_inbox):
    with new_site() as (site, onec):
        onec.log_in(init=True)
        confirming = seconds(lambda: push(onec, content))
        if not to_the_inbox:
            return confirming
        queueing = seconds(lambda: queue_all(site))
        assert len(site.states()) == count
        return confirming + queueing


def peak_memory(content):
    with new_site() as (site, onec):
        onec.log_in(init=True)
        push(onec, content)
        tracemalloc.start()
        queue_all(site)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak / 2**20


def measure(scale):
    count = int(10_000 * scale)
    with new_site() as (site, onec):
        site.place(*(order(str(n), lines=[line(sku="1")] * LINES) for n in range(count)))
        onec.log_in()
        (query,) = medians(lambda: seconds(onec.query) + seconds(lambda: onec.call("success")))
        work = f"`query` and `success` with {count:,} orders waiting"
        yield Figure(work, query, "s", target=1, less_is_better=True)
        lines = [(f"p{n}", "Чайник", Decimal(2), Decimal(100)) for n in range(LINES)]
        content = onec.file([Order(str(n), lines=lines, posted=True) for n in range(count)])
    confirmed, queued, bare = medians(
        lambda: taking(content, count, to_the_inbox=False),
        lambda: taking(content, count, to_the_inbox=True),
        lambda: seconds(lambda: bare_pass(content)),
    )
    for until, value in (("on disk, checked and confirmed", confirmed), ("in the inbox", queued)):
        work = f"a pushed file of {count:,} orders, until it is {until}"
        yield Figure(work, value, "s", "a bare lxml pass", bare, 1 / 3, less_is_better=True)
    work = "Python's memory for that file"
    yield Figure(work, peak_memory(content), "MB", target=100, less_is_better=True)
