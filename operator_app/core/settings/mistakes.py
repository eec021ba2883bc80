"""Finds what is wrong with settings that do not convert, and where, by walking their types."""

import operator
import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Annotated, Any, get_args, get_origin

import msgspec
from msgspec import Struct, inspect

from operator_app.core import codec
from operator_app.core.causes.home import BAD_SETTINGS
from operator_app.core.languages import later
from operator_app.core.problems import BrokenRule, Problem, Trouble

Path = tuple[str, ...]

# What varies in a section's own rule: a key or a value in backquotes, or the schemes of a URL.
_VARIABLE = re.compile(r"`[^`]*`|\w+://(?: or \w+://)*")


class Mistake(Struct, frozen=True):
    """A broken rule. It is kept apart from its values, so that it can be translated."""

    path: Path  # of the table that breaks it
    rule: str  # with {0}, {1}…
    values: tuple[str, ...]  # keys stand in backquotes

    def __str__(self) -> str:
        text = self.rule.format(*self.values)
        return f"{text} - at `{'.'.join(self.path)}`" if self.path else text

    def trouble(self) -> Trouble:
        return BAD_SETTINGS(reason=self, mistake=codec.encode_text(self))


def mistake_in(problem: Problem) -> Mistake | None:
    """The mistake behind a problem, if that is a refusal of settings."""
    text = problem.params.get("mistake")
    return msgspec.json.decode(text, type=Mistake) if text else None


def pattern_of(rule: str) -> str:
    """The text under which a section's own rule is translated: {0}, {1}… for all that varies."""
    words = [part.replace("{", "{{").replace("}", "}}") for part in _VARIABLE.split(rule)]
    return "".join(f"{part}{{{place}}}" for place, part in enumerate(words[:-1])) + words[-1]


def find_mistake(value: Any, annotation: Any) -> Mistake | None:
    """The first thing that keeps `value` from converting to a section, or to one of several."""
    return next(_mistakes(value, annotation, ()), None)


def _mistakes(value: Any, annotation: Any, path: Path) -> Iterator[Mistake]:
    try:
        msgspec.convert(value, annotation)
    except msgspec.ValidationError:
        plain = get_args(annotation)[0] if get_origin(annotation) is Annotated else annotation
        type = _bare(inspect.type_info(annotation))
        sections = [each for each in _members(type) if isinstance(each, inspect.StructType)]
        if sections and isinstance(value, dict):
            yield from _in_section(value, sections, path)
        elif isinstance(type, inspect.DictType) and isinstance(value, dict):
            for key, entry in value.items():
                yield from _mistakes(entry, get_args(plain)[1], (*path, str(key)))
        elif isinstance(type, inspect.VarTupleType) and isinstance(value, list | tuple):
            for place, item in enumerate(value, 1):
                yield from _mistakes(item, get_args(plain)[0], (*path[:-1], f"{path[-1]}[{place}]"))
        rule, *values = _rule_of(type, value)
        yield Mistake(path[:-1], rule, (f"`{''.join(path[-1:])}`", *map(str, values)))


def _in_section(
    table: dict[str, Any], sections: list[inspect.StructType], path: Path
) -> Iterator[Mistake]:
    section, table = sections[0], dict(table)
    if key := section.tag_field:
        tag = table.pop(key, section.tag if len(sections) == 1 else None)
        if not (chosen := [each for each in sections if each.tag == tag]):
            kinds = ", ".join(str(each.tag) for each in sections)
            yield Mistake(path, later("{0} must be one of: {1}"), (f"`{key}`", kinds))
            return
        section = chosen[0]
    fields = {field.encode_name: field for field in msgspec.structs.fields(section.cls)}
    for key in (key for key in table if key not in fields):
        if alike := get_close_matches(str(key), fields, n=1):
            rule = later("there is no setting {0}: is it {1}?")
            yield Mistake(path, rule, (f"`{key}`", f"`{alike[0]}`"))
        yield Mistake(path, later("there is no setting {0}"), (f"`{key}`",))
    for key, field in fields.items():
        if key in table:
            yield from _mistakes(table[key], field.type, (*path, key))
        elif field.required:
            yield Mistake(path, later("{0} must be set"), (f"`{key}`",))
    values = {fields[key].name: msgspec.convert(table[key], fields[key].type) for key in table}
    try:
        section.cls(**values)
    except BrokenRule as broken:
        yield Mistake(path, broken.rule, broken.values)
    except ValueError as error:  # from the section's `__post_init__`
        yield Mistake(path, pattern_of(str(error)), tuple(_VARIABLE.findall(str(error))))


def _rule_of(type: inspect.Type, value: Any) -> tuple[Any, ...]:
    """What a value of this type must be, and the values from {1} on."""
    if all(isinstance(each, inspect.LiteralType) for each in _members(type)):
        choices = [choice for each in _members(type) for choice in getattr(each, "values", ())]
        return later("{0} must be one of: {1}"), ", ".join(map(str, choices))
    match type:
        case inspect.IntType() | inspect.FloatType():
            return _rule_of_number(type, value)
        case inspect.BoolType():
            return (later("{0} must be true or false"),)
        case inspect.StrType() if not isinstance(value, str):
            return (later("{0} must be text, in quotes"),)
        case inspect.StrType(max_length=int(most)) if len(value) > most:
            return later("{0} must have no more than {1} characters"), most
        case inspect.StrType() if not value:
            return (later("{0} must be set"),)
        case inspect.VarTupleType() if not isinstance(value, list | tuple):
            return (later("{0} must be a list, in square brackets"),)
    is_table = isinstance(_members(type)[0], inspect.DictType | inspect.StructType)
    if is_table and not isinstance(value, dict):
        return (later("{0} must be a table of settings"),)
    return (later("{0} cannot have this value"),)


def _rule_of_number(type: inspect.IntType | inspect.FloatType, value: Any) -> tuple[Any, ...]:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return (later("{0} must be a number, without quotes"),)
    if isinstance(type, inspect.IntType) and isinstance(value, float):
        return (later("{0} must be a whole number"),)
    for rule, bound, holds in (
        (later("{0} must be at least {1}"), type.ge, operator.ge),
        (later("{0} must be more than {1}"), type.gt, operator.gt),
        (later("{0} must be at most {1}"), type.le, operator.le),
        (later("{0} must be less than {1}"), type.lt, operator.lt),
    ):
        if bound is not None and not holds(value, bound):
            return rule, f"{bound:.15g}"
    return (later("{0} cannot have this value"),)


def _bare(type: inspect.Type) -> inspect.Type:
    return type.type if isinstance(type, inspect.Metadata) else type


def _members(type: inspect.Type) -> list[inspect.Type]:
    return [*map(_bare, type.types)] if isinstance(type, inspect.UnionType) else [type]
