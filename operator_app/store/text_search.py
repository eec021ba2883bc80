"""Builds conditions that find the operator's words in stored text, whatever their case.

SQLite's LIKE ignores case for ASCII only, and a Python function for each row would hold the GIL
against the window. So the words become GLOB patterns, and the whole scan stays inside SQLite.
"""

import json
import re
from collections.abc import Iterable
from functools import reduce
from operator import or_
from string import Formatter
from typing import Any

from peewee import SQL, Case, Cast, Expression, NodeList, fn

from operator_app.core.causes.index import CAUSES
from operator_app.core.problems import Translate
from operator_app.core.words import stored_types

Sql = Any  # an expression of peewee's


def unindexed(column: Sql) -> Sql:
    """Keeps SQLite from choosing an index on this column, where another is much better."""
    return NodeList((SQL("+"), column), glue="", parens=True)


def any_of(conditions: Iterable[Sql]) -> Sql:
    return reduce(or_, conditions)


def joined(*texts: Sql) -> Sql:
    return fn.concat_ws(" ", *texts)


def spellings(id: str) -> list[str]:
    return [*{id, id.lower(), id.upper()}]


def contains(text: Sql, words: str) -> Sql:
    """Also where the text is JSON, which may spell any letter as an escape."""
    patterns = {*_patterns(words, ascii=False), *_patterns(words, ascii=True)}
    if '"' in words or "\\" in words:
        patterns |= {*_patterns(words)}
    return any_of(Expression(text, "GLOB", f"*{pattern}*") for pattern in sorted(patterns))


def or_of_type(condition: Sql, type: Sql, words: str) -> Sql:
    """Also where the words name the type as 1C does: «Справочник» finds every Catalog."""
    return any_of([condition, *(contains(type, stored) for stored in stored_types(words))])


def contains_number(text: Sql, digits: str) -> Sql:
    """Not as a part of a GUID or of a longer number; 1C pads its numbers with zeros."""
    patterns = [f"*{before}{digits}[^0-9a-f-]*" for before in ("[^0-9a-f.]", "[^1-9a-f.]0")]
    return contains(text, digits) & any_of(Expression(text, "GLOB", each) for each in patterns)


def tells_of(problem: Sql, words: str, translate: Translate) -> Sql:
    """For a column of problems: in their parameters and details, or in the title as it is read."""
    tokens = re.findall(r"\w+|[^\w\s]", words.casefold())
    said = contains(problem, words)
    for language in {str, translate}:
        titles = [
            (code, _title(problem, parts))
            for code, cause in CAUSES.items()
            for parts in [[part[:2] for part in Formatter().parse(language(cause.title))]]
            if any(token in literal.casefold() for literal, _ in parts for token in tokens)
        ]
        if titles:
            said |= contains(Case(Expression(problem, "->>", "code"), titles), words)
    return problem.is_null(False) & said


def as_text(blob: Sql) -> Sql:
    return Cast(blob, "TEXT")


def among(values: Iterable[object]) -> Sql:
    """For `in_`: any number of values as one parameter."""
    return SQL("(SELECT value FROM json_each(?))", [json.dumps([*values])])


def _title(problem: Sql, parts: list[tuple[str, str | None]]) -> Sql:
    pieces: list[Sql] = []
    for literal, name in parts:
        pieces += [literal, Expression(problem, "->>", f"$.params.{name}")] if name else [literal]
    return fn.CONCAT(*pieces)


def _patterns(words: str, ascii: bool | None = None) -> list[str]:
    """`ascii` says how JSON was written; None is for plain text."""

    def cases(letter: str) -> set[str]:
        same = {case for case in (letter, letter.lower(), letter.upper()) if len(case) == 1}
        if ascii is None:
            return same
        spelt = {json.dumps(case, ensure_ascii=ascii)[1:-1] for case in same}
        return spelt | {case[:2] + case[2:].upper() for case in spelt}

    places = [set(column) for letter in words for column in zip(*cases(letter), strict=False)]
    rest = "".join(map(_one_of, places[1:]))
    # GLOB is many times quicker when it starts with one character, not with a set.
    return [_one_of({first}) + rest for first in places[0]]


def _one_of(characters: set[str]) -> str:
    listed = "".join(sorted(characters))
    return listed if len(listed) == 1 and listed not in "*?[" else f"[{listed}]"
