from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import Raw

from operator_app.core import codec, limits
from operator_app.core.envelope import Envelope, parse, with_uri_source
from operator_app.core.problems import Trouble
from tests.support.stepped import envelope, reference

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


def depth_of(value):
    children = value.values() if isinstance(value, dict) else value
    return 1 + max(map(depth_of, children), default=0) if isinstance(value, dict | list) else 0


@given(st.lists(st.text('[]{}",\\e1', max_size=6), min_size=96, max_size=104), values)
def test_brackets_and_quotes_inside_strings_are_no_nesting(texts, data):
    for number, text in enumerate(texts):
        data = [text, data, {}] if number % 2 else {text: data}
    if depth_of(data) > limits.NESTING:
        with pytest.raises(Trouble, match="deeper"):
            parse(envelope("1", data))
    else:
        parse(envelope("1", data))


def test_an_ordinary_long_document_is_checked_without_a_decode(monkeypatch):
    line = {"item": reference("Item", "c04853c5-3689-11f1-926c-08e0270123456"), "note": 'a "[b]"'}
    body = envelope("1", {"lines": [line] * 500})
    monkeypatch.delattr(codec, "decode")
    assert parse(body).subject == "1"


def test_millions_of_values_are_refused_but_as_many_commas_in_a_text_are_not():
    parse(envelope("1", {"csv": "[," * limits.VALUES}))
    with pytest.raises(Trouble, match="more than 2000000 values"):
        parse(envelope("1", Raw(b"[%b0]" % (b"0," * limits.VALUES))))


@pytest.mark.parametrize(
    "number", ["1e99999999999999999999", "1E+999999999", "-1.5e-999999", "0e-9999999", "9" * 5000]
)
def test_a_number_that_nothing_could_hold_fails_its_own_message_only(shop, number):
    poisoned = envelope("2", Raw(b'{"a": %b }' % number.encode()))
    shop.apply(envelope("1", {"text": f"{number},"}), poisoned, envelope("3", {}))
    assert shop.states() == ["done", "failed", "done"]
    assert "out of range" in shop.messages()[1].problem.title()


@given(st.from_regex(r"-?[1-9][0-9]{0,3}(\.[0-9]{1,3})?[eE][+-]?[0-9]{1,25}", fullmatch=True))
def test_whatever_number_is_let_in_can_be_decoded(number):
    with suppress(Trouble):
        assert codec.decode(parse(envelope("1", Raw(f"[{number}]".encode()))).data)


@pytest.mark.parametrize("version", ["9" * 40, "9" * 41, 10**50, "1.2.3", "v7", ""], ids=str)
def test_edits_go_on_after_any_version(make_node, version):
    office, shop = make_node("office"), make_node("shop")
    for node in (office, shop):
        node.apply(envelope("1", {"n": 0}, version=version))
    for number, (editor, other) in enumerate([(office, shop), (shop, office), (office, shop)], 1):
        editor.clock.advance(1)
        editor.save("Item", "1", {"n": number})
        other.apply(*editor.take_outbox())
        assert other.records() == {("Item", "1"): {"n": number}}


def test_a_source_is_a_uri_on_the_wire_and_a_name_again_when_read():
    body = envelope("1", {"till": reference("Till", "t")}, source="Склад 1")
    sent = codec.decode(wire := with_uri_source(body))

    assert sent["source"] == "%D0%A1%D0%BA%D0%BB%D0%B0%D0%B4%201"
    assert codec.decode(sent["aliases"]) == [["Склад 1", "Item", "1"]]
    assert sent["data"]["till"]["$aliases"] == [["Склад 1", "Till", "t"]]
    assert parse(wire).source == "Склад 1"
    for source in ("erp", "https://erp.example/a%20b"):
        assert with_uri_source(plain := envelope("1", {}, source=source)) == plain
        assert parse(envelope("1", {}, source=source, sourcename="other")).source == source
