"""A refusal of settings names the place and the rule."""

import copy
import tomllib

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from operator_app.core.problems import Trouble
from operator_app.core.settings.mistakes import find_mistake, mistake_in
from operator_app.core.settings.root import Settings, from_tables, to_tables

HUB = 'node = "a"\n[channels.main]\nkind = "hub"\nurl = "https://hub.example"\n'
TABLE = '[nodes.shop.system]\nkind = "sql"\nurl = "sqlite:///a"\ntables.A.table = "a"\n'


def refusal(tables):
    with pytest.raises(Trouble) as refused:
        from_tables(tables)
    return refused.value.problem


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("colour = 1", "there is no setting `colour`"),
        ("retry.atempts = 1", "there is no setting `atempts`: is it `attempts`? - at `retry`"),
        ("retry = 5", "`retry` must be a table of settings"),
        ("retry.attempts = 0", "`attempts` must be at least 1 - at `retry`"),
        ("retry.attempts = 1.5", "`attempts` must be a whole number - at `retry`"),
        ('retry.attempts = "5"', "`attempts` must be a number, without quotes - at `retry`"),
        ("retry.wait_limit = 1e9", "`wait_limit` must be at most 2592000 - at `retry`"),
        ("node = 5", "`node` must be text, in quotes"),
        (f'node = "{"a" * 201}"', "`node` must have no more than 200 characters"),
        ('handlers.files = "a"', "`files` must be a list, in square brackets - at `handlers`"),
        ('handlers.files = ["a", 1]', "`files[2]` must be text, in quotes - at `handlers`"),
        ('system.kind = "1c"', "`url` must be set - at `system`"),
        ("exports.upload.zip = 1", "`zip` must be true or false - at `exports.upload`"),
        (
            'types."{0}".direction = "in"',
            "`direction` must be one of: both, receive, send, none - at `types.{0}`",
        ),
        (
            HUB + '[channels.second]\nkind = "hub"\nurl = "ftp://a"',
            "`url` must start with http:// or https:// - at `channels.second`",
        ),
        (
            TABLE + 'tables.A.lines.L = { table = "", parent = "p" }',
            "`table` must be set - at `nodes.shop.system.tables.A.lines.L`",
        ),
    ],
)
def test_the_reason_names_the_place_and_the_rule(text, reason):
    problem = refusal(tomllib.loads(text))
    assert problem.params["reason"] == str(mistake_in(problem)) == reason


@pytest.mark.parametrize("table", [{}, {"kind": "ftp"}, {"kind": ["hub"]}])
def test_a_wrong_kind_is_answered_with_the_right_ones(table):
    reason = refusal({"channels": {"main": table}}).params["reason"]
    assert reason.startswith("`kind` must be one of: hub, kafka")


def test_a_refusal_does_not_repeat_the_value_which_may_be_a_password():
    assert "s3cret" not in str(refusal({"retry": {"attempts": "s3cret"}}))


def places_in(tables, path=()):
    for key, value in tables.items():
        yield (*path, key)
        if isinstance(value, dict):
            yield from places_in(value, (*path, key))


WHOLE = to_tables(from_tables(tomllib.loads(HUB + TABLE + "[types.A]")))
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("a{`[:/ ") | st.dates(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text("a{`"), inner, max_size=2),
    max_leaves=3,
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from([*places_in(WHOLE)]), VALUES)
def test_a_mistake_is_found_exactly_where_the_settings_do_not_convert(place, value):
    tables = table = copy.deepcopy(WHOLE)
    for key in place[:-1]:
        table = table[key]
    table[place[-1]] = value

    mistake = find_mistake(tables, Settings)

    try:
        msgspec.convert(tables, Settings)
    except msgspec.ValidationError:
        assert str(mistake)
        assert all(a.startswith(b) for a, b in zip(mistake.path, place, strict=False))
    else:
        assert mistake is None
