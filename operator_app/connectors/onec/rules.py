"""Checks the settings of each type against what the base really has."""

import re
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from itertools import chain
from typing import Any

from operator_app.connectors.onec import causes
from operator_app.connectors.onec.draft import Draft
from operator_app.connectors.onec.entity import Entity
from operator_app.connectors.onec.lookup import Lookup, only_keys
from operator_app.connectors.onec.service import Service
from operator_app.connectors.onec.shapes import UNPUBLISHED, FieldKind
from operator_app.core import codec
from operator_app.core.problems import Trouble
from operator_app.core.settings.types import TypeSettings

TYPO = 0.85  # how alike two names must be for one to count as the other, misspelt

_TYPE_OF_1C = re.compile(
    r"(Catalog|Document|ChartOf\w+|\w+Register|BusinessProcess|Task|Справочник|Документ|Регистр\w+)"
    r"[._]"
)


def check_rules(service: Service, types: Mapping[str, TypeSettings], has_handlers: bool) -> None:
    """Raises Trouble at the first mistake.

    Handlers may have types and fields of their own, so with them only a likely typo counts.
    """
    published, external_ids = service.schema().types, service.settings.external_ids
    if missing := {*service.settings.types, *external_ids} - published:
        raise causes.ONEC_NOT_PUBLISHED(types=", ".join(sorted(missing)))
    for type, attribute in external_ids.items():
        field = service.entity(type).shape.by_name.get(attribute)
        if field is None:
            raise causes.ONEC_BAD_SETTING(type=type, name=attribute)
        if field.kind is not FieldKind.TEXT:
            raise causes.ONEC_RULE_NOT_TEXT(type=type, field=attribute)
        _check_search(service, service.entity(type), attribute)
    for type, rules in types.items():
        if type in published:
            _check_fields(service.entity(type), rules, has_handlers)
            _check_values(service, service.entity(type), rules)
        elif _must_be_published(type, rules) and (
            not has_handlers or _TYPE_OF_1C.match(type) or _is_typo(type, published)
        ):
            raise causes.ONEC_RULE_TYPE(type=type, nearest=_nearest(type, published))


def _must_be_published(type: str, rules: TypeSettings) -> bool:
    is_exchanged = rules.direction != "none" and rules.reference == "default"
    return is_exchanged and not type.startswith(UNPUBLISHED)


def _check_fields(entity: Entity, rules: TypeSettings, has_handlers: bool) -> None:
    for name in chain(*rules.natural_keys):
        if not entity.has(name):
            raise causes.ONEC_BAD_SETTING(type=entity.type, name=name)
    fields = [field.name for field in entity.shape.fields]
    for names, may_be_foreign in (
        ((*rules.never_overwrite, *rules.owns, *rules.line_keys), False),
        ((*rules.constants, *rules.rename), has_handlers),
        (rules.drop, has_handlers or rules.direction != "send"),  # also drops a sender's fields
    ):
        for name in names:
            if not entity.has(name) and (not may_be_foreign or _is_typo(name, fields)):
                nearest = _nearest(name, fields)
                raise causes.ONEC_RULE_FIELD(type=entity.type, field=name, nearest=nearest)


def _check_values(service: Service, entity: Entity, rules: TypeSettings) -> None:
    lookup = Lookup(service)
    for name in dict.fromkeys(chain(*rules.natural_keys)):
        _check_search(service, entity, name)
    if rules.reference == "fixed" and not lookup.existing([(entity.type, rules.fixed_id)]):
        raise causes.ONEC_BAD_SETTING(type=entity.type, name=rules.fixed_id)
    for name in filter(entity.has, rules.constants):
        value, field = codec.encode_text(rules.constants[name]), entity.shape.by_name[name]
        params: dict[str, Any] = {"type": entity.type, "field": name, "value": value}
        try:
            refs = Draft(entity, {name: codec.decode(value)}, None).bare_ids
        except Trouble:
            expected = field.target or field.kind.removeprefix("Edm.")
            raise causes.ONEC_RULE_CONSTANT(expected=expected, **params) from None
        if refs and not lookup.existing(refs):
            raise causes.ONEC_RULE_DANGLING(expected=field.target, **params)


def _check_search(service: Service, entity: Entity, name: str) -> None:
    """1C refuses to compare a string of unlimited length, and `$metadata` shows no lengths."""
    if entity.shape.by_name[name].kind is not FieldKind.TEXT:
        return
    try:
        service.select(entity.set, {"$filter": f"{name} eq ''", "$top": 1, **only_keys(entity)})
    except Trouble as trouble:
        if trouble.problem.cause not in (causes.ONEC_FAILED, causes.ONEC_REFUSED):
            raise
        reason = trouble.problem.params["reason"]
        raise causes.ONEC_RULE_NO_SEARCH(type=entity.type, field=name, reason=reason) from None


def _is_typo(name: str, known: Collection[str]) -> bool:
    return bool(get_close_matches(name.lower(), [it.lower() for it in known], 1, TYPO))


def _nearest(name: str, known: Collection[str]) -> str:
    return ", ".join(get_close_matches(name, sorted(known), 1, 0.0))
