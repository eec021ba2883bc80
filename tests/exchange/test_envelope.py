from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from operator_app.core import codec, limits
from operator_app.core.envelope import Envelope, parse
from operator_app.core.problems import Trouble
from tests.support.stepped import envelope

names = st.text(min_size=1, max_size=20)
scalars = st.none() | st.booleans() | st.text() | st.integers(-(10**38), 10**38)
values = st.recursive(
    scalars | st.decimals(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names, inner, max_size=3),
)


@given(
    names,
    names,
    st.dictionaries(names, values, max_size=4),
    st.sampled_from([b"", b"\xef\xbb\xbf"]),
)
def test_what_is_written_is_read_back_exactly(subject, source, data, mark):
    read = parse(mark + envelope(subject, data, source=source))
    assert (read.subject, read.source, codec.decode(read.data)) == (subject, source, data)


@given(st.sampled_from(Envelope.__struct_fields__), values)
def test_any_value_in_any_attribute_is_taken_or_refused_with_a_cause(attribute, value):
    with suppress(Trouble):
        read = parse(codec.encode(codec.decode(envelope("1", {})) | {attribute: value}))
        assert read.source and read.type and isinstance(read.known_ids(), list)


@given(st.integers(0, 200), st.integers(0, 5), st.binary(max_size=5))
def test_a_spoilt_envelope_is_valid_json_or_refused_with_a_cause(at, cut, inserted):
    body = envelope("1", {"имя": ["чай", 1.5]}, version="12", aliases='[["a","T","1"]]')
    with suppress(Trouble):
        parse(spoilt := body[:at] + inserted + body[at + cut :])
        assert isinstance(codec.decode(spoilt), dict)


def test_the_limits_of_nesting_and_size_are_exact():
    def nested(depth):
        return [nested(depth - 1)] if depth > 1 else []

    parse(envelope("1", nested(limits.NESTING)))
    with pytest.raises(Trouble, match="deeper than 100"):
        parse(envelope("1", nested(limits.NESTING + 1)))
    body = envelope("1", {})
    parse(body.ljust(limits.MESSAGE_BYTES))
    with pytest.raises(Trouble, match="larger than 32 MB"):
        parse(body.ljust(limits.MESSAGE_BYTES + 1))
