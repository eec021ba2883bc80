"""Properties of the CommerceML reader."""

import json
from datetime import datetime
from decimal import Decimal
from unittest import mock
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from operator_app.connectors.commerceml import parallel_reading, reader, values
from operator_app.connectors.commerceml.spool import REMARKS
from operator_app.core.problems import Problem
from tests.support.commerceml import (
    NAMESPACE,
    catalog_file,
    catalog_section,
    classifier,
    document,
    group,
    offer,
    offers_section,
    product,
    products,
)

LETTERS = st.sampled_from("abЯё01 <>&\"'#/%;[]")
WORDS = st.text(LETTERS, min_size=1, max_size=12).map(str.strip).filter(bool)
AMOUNTS = st.builds(
    lambda digits, places: Decimal(f"{digits}e-{places}"),
    st.integers(0, 10**38 - 1),
    st.integers(0, 9),
)
SAMPLE = document(
    classifier(group("a", group("b"))),
    catalog_section(products(range(3)), full=True),
    offers_section([offer("p1", "9,6", 2, warehouses={"w": 2})]),
)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reader")

    def read(content, chunk=reader.CHUNK):
        """The outline and each table's blocks of rows, or the problem."""
        (folder / "file").write_bytes(content)
        reading = parallel_reading.Reading(
            "import.xml", folder / "file", len(content), folder / "spool"
        )
        with mock.patch.object(reader, "CHUNK", chunk):
            (outcome,) = parallel_reading.read_all([reading], lambda size: None)
        if isinstance(outcome, Problem):
            return outcome
        tables = {batch.table for batch in outcome.batches} - {REMARKS}
        return outcome.outline, {
            table: [list(map(json.loads, blocks)) for _, blocks in outcome.load(table)]
            for table in tables
        }

    return read


@given(
    goods=st.dictionaries(WORDS, st.tuples(WORDS, WORDS), min_size=1, max_size=8),
    namespace=st.sampled_from([None, NAMESPACE, "urn:1C.ru:commerceml_3"]),
    encoding=st.sampled_from(["utf-8", "utf-16", "windows-1251"]),
    chunk=st.integers(1, 600),
)
def test_text_comes_back_whatever_the_namespace_encoding_and_chunks(
    read, goods, namespace, encoding, chunk
):
    items = [
        product(escape(id), escape(name), sku=escape(sku)) for id, (name, sku) in goods.items()
    ]
    _, tables = read(catalog_file(items, namespace=namespace, encoding=encoding), chunk)
    assert {row[0]: (row[2], row[3]) for row in tables["products"][0][0]} == goods


@given(chunk=st.integers(1, len(SAMPLE)))
def test_where_the_chunks_end_makes_no_difference(read, chunk):
    assert read(SAMPLE, chunk) == read(SAMPLE)


@given(size=st.integers(0, len(SAMPLE.rstrip()) - 1), chunk=st.integers(50, 2000))
def test_a_file_that_is_cut_short_is_never_read_as_whole(read, tmp_path_factory, size, chunk):
    assert read(SAMPLE[:size], chunk).code == "broken_xml"
    path = tmp_path_factory.getbasetemp() / "cut"
    path.write_bytes(SAMPLE[:size])
    assert reader.defect_of(path, "cut").at_end


@given(place=st.integers(0, len(SAMPLE)), cut=st.integers(0, 40), noise=st.binary(max_size=8))
def test_a_damaged_file_is_read_or_refused_by_name(read, place, cut, noise):
    outcome = read(SAMPLE[:place] + noise + SAMPLE[place + cut :])
    assert (
        outcome.params["file"] == "import.xml" if isinstance(outcome, Problem) else outcome[0].whole
    )


@given(amount=AMOUNTS, point=st.sampled_from(".,"), space=st.sampled_from(["", " ", "\xa0"]))
def test_a_number_keeps_every_digit_in_every_spelling(amount, point, space):
    spelt = f"{amount:,f}".translate({ord(","): space, ord("."): point})
    assert values.number(spelt) == f"{amount:f}"


@pytest.mark.parametrize("text", ["", "NaN", "Infinity", "1_000", "1,2,3", "1e999", "١٢", "5 руб"])
def test_what_is_no_number_is_not_guessed(text):
    assert values.number(text) is None


@pytest.mark.parametrize("text", ["1,719.50", "1.719,50", "+1719.50"])
def test_a_number_with_both_marks_is_unambiguous(text):
    assert values.number(text) == "1719.50"


@given(st.datetimes(datetime(1971, 1, 1), datetime(2100, 1, 1)))
def test_a_date_is_the_same_in_every_spelling(when):
    spellings = [
        when.isoformat(),
        f"{when:%Y-%m-%dT}{when.hour}:{when:%M:%S}",
        f"{when:%d.%m.%Y} {when.hour}:{when:%M:%S}",
    ]
    assert {values.moment(text) for text in spellings} == {values.seconds_of(when)}
    assert values.moment(f"{when:%Y-%m-%d}") <= values.seconds_of(when)


def test_dates_with_zones_are_compared_as_instants():
    assert values.moment("2024-03-01T10:00:00.5+03:00") == values.moment("2024-03-01T07:00:00Z")
    assert values.moment("0001-01-01T00:00:00+03:00") is None
