"""Translates a sender's references into local ones."""

from collections.abc import Sequence
from typing import Any

from operator_app.core.causes.exchange import NEEDS_LINK, WAITS_FOR_OBJECT
from operator_app.core.problems import Problem, Trouble
from operator_app.core.references import ALIASES, EMPTY_ID, UNEXCHANGED, Ref
from operator_app.exchange.inbound.decode import NODE
from operator_app.exchange.inbound.id_map import IdMapCache, Remote


class Missing(Trouble):
    """The message goes on when the first of these objects is here, or has been linked."""

    def __init__(
        self, problem: Problem, remotes: Sequence[Remote], woken_by: Sequence[Ref] = ()
    ) -> None:
        """A change to one of the local objects `woken_by` lets it go on as well."""
        super().__init__(problem)
        self.woken_by = woken_by
        self.remotes = remotes


def local_ref(id_map: IdMapCache, remote: Remote) -> Ref | None:
    known = id_map.locate(remote)
    return known.ref if known and known.can_be_referred_to else None


def not_yet(remotes: Sequence[Remote]) -> Missing:
    return Missing(WAITS_FOR_OBJECT.problem(type=remotes[0].type, id=remotes[0].id), remotes)


def translate(id_map: IdMapCache, references: Sequence[tuple[dict[str, Any], Remote]]) -> None:
    """Rewrites the references in place. Raises Missing, and then the rest are rewritten."""
    missing: dict[Remote, None] = {}
    for reference, remote in references:
        if reference.get(UNEXCHANGED) or not id_map.setup.types.is_taken(remote.type):
            _translate_unexchanged(id_map, reference, remote)
        elif ref := local_ref(id_map, remote):
            point(reference, ref)
        else:
            missing[remote] = None
    if missing:
        # Objects tend to come in the order in which they are named, so the last is waited for.
        raise not_yet(list(reversed(missing)))


def point(reference: dict[str, Any], ref: Ref) -> None:
    reference["$type"], reference["$id"] = ref
    for mark in (NODE, ALIASES, UNEXCHANGED):
        reference.pop(mark, None)


def _translate_unexchanged(id_map: IdMapCache, reference: dict[str, Any], remote: Remote) -> None:
    """For an object that will never come."""
    rules = id_map.setup.types.rules(remote.type)
    rule = rules.reference
    if rule == "default":
        rule = "keep" if id_map.setup.system.keeps_unexchanged_references else "link"
    if rule in ("fixed", "empty"):
        point(reference, (remote.type, rules.fixed_id if rule == "fixed" else EMPTY_ID))
    elif ref := local_ref(id_map, remote):
        point(reference, ref)
    elif rule == "keep":
        point(reference, (remote.type, remote.id))
        reference[UNEXCHANGED] = True  # or the next node would wait for it
    else:
        raise Missing(NEEDS_LINK.problem(type=remote.type, id=remote.id), [remote])
