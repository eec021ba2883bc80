"""Works out from two nodes' offers what they have to agree on."""

from collections.abc import Callable

from operator_app.core.mapping.paths import Path
from operator_app.core.system import FieldList
from operator_app.exchange.compare.form import rules_from, with_paths, without_paths
from operator_app.exchange.compare.side import Offer, Terms

Offers = tuple[Offer, Offer]


def directions(offers: Offers) -> tuple[bool, bool]:
    """Whether each side sends the type to the other."""
    first, second = offers
    return first.sends and second.takes, second.sends and first.takes


def is_presence_only(offers: Offers) -> bool:
    """What a handler makes of a message cannot be turned back into the message."""
    sends = directions(offers)
    return any(offers[side].takes_by_handler and sends[1 - side] for side in (0, 1))


def agree(
    nodes: tuple[str, str], offers: Offers, fields_in_use: Callable[[int], FieldList]
) -> Terms:
    """The fields that both sides hold, but for those in which one of them goes its own way."""
    (first, second), sends = offers, directions(offers)
    terms = Terms(
        zone=first.zone or second.zone,
        renumbered=sorted({*first.renumbered, *second.renumbered}),
        replaced_references=sorted({*first.replaced_references, *second.replaced_references}),
    )
    left_out: set[Path] = set()
    computed: set[Path] = set()
    for side, offer in enumerate(offers):
        left_out.update(map(tuple, offer.dropped if sends[side] else offer.not_taken))
        if offer.rules and sends[1 - side]:
            terms.rules[nodes[side]] = offer.rules
            worked_out, looked_up = _computed_paths(offer.rules)
            computed |= worked_out
            if not sends[side]:
                terms.view, left_out = nodes[side], left_out | looked_up
    if is_presence_only(offers):
        terms.fields = {}
        return terms
    for side, offer in enumerate(offers):
        is_view = terms.view == nodes[side]
        fields = offer.held_fields if is_view else offer.fields
        if fields is None and not (offer.takes_any_field and sends[1 - side]):
            fields = fields_in_use(side)
        if fields is not None:
            terms.fields = _shared(
                terms.fields, with_paths(fields, computed if terms.view and not is_view else ())
            )
    terms.computed = [] if terms.view else sorted({path[0] for path in computed})
    if terms.fields is None:
        terms.ignored = sorted(path[0] for path in left_out if len(path) == 1)
    else:
        terms.fields = without_paths(terms.fields, left_out)
    return terms


def _computed_paths(text: str) -> tuple[set[Path], set[Path]]:
    """The fields whose values a receiver works out, and those that it has to look up for that."""
    mapping = rules_from(text).mapping
    paths = {*mapping.incoming.targets, *(table.path for table in mapping.tables)}
    looked_up = [it.target for it in mapping.incoming.all if it.expression.calls & {"find", "ref"}]
    return set(map(mapping.remote_path, paths)), set(map(mapping.remote_path, looked_up))


def _shared(first: FieldList | None, second: FieldList) -> FieldList:
    if first is None:
        return second
    shared: FieldList = {}
    for name in first.keys() & second.keys():
        one, other = first[name], second[name]
        shared[name] = sorted({*one} & {*other}) if one and other else one or other
    return shared
