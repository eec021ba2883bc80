"""Removes a link, and can undo the merge of two of one sender's objects that it stood for."""

from msgspec.structs import replace

from operator_app.core.envelope import Alias
from operator_app.core.listed import Link
from operator_app.core.states import Queue, State
from operator_app.exchange.inbound.id_map import PARTED_TWINS, parted_name
from operator_app.exchange.manual import amending
from operator_app.exchange.merge import field_versions
from operator_app.exchange.merge.field_versions import FieldVersion
from operator_app.exchange.workers.runtime import Runtime
from operator_app.store.browsing import Browsing, Row
from operator_app.store.objects import KnownObject


def unlink(runtime: Runtime, link: Link, apply_again: bool) -> int:
    """Counts the messages that are queued again."""
    store = runtime.store
    known = store.objects.find([link.ref])[link.ref]
    store.objects.unlink(link.alias)
    others = store.objects.aliases([known.row or 0]).get(known.row or 0, [])
    twins = [alias for alias in others if alias[:2] == link.alias[:2]]
    if twins:
        store.notes.put(PARTED_TWINS, {parted_name(link.alias): ""})
    if not apply_again:
        return 0
    browsing, again = Browsing(store.database), []
    rows = browsing.rows(browsing.about(store.local_node, known.row, ()))
    if twin := _last_state(rows, twins):
        store.objects.save([_without_versions_of(link.node, known)])
        again.append(amending.as_new(runtime, twin))
    if own := _last_state(rows, [link.alias]):
        again.append(amending.as_new(runtime, own))
    return len(store.queues.add(again))


def _last_state(rows: list[Row], aliases: list[Alias]) -> Row | None:
    """Only a whole state can be applied twice without harm."""
    names = {(node, id.lower()) for node, _, id in aliases}
    for row in reversed(rows):
        is_taken_in = row.queue is Queue.INBOX and row.state in (State.DONE, State.SUPERSEDED)
        if is_taken_in and row.whole and (row.sender, row.subject.lower()) in names:
            return row
    return None


def _without_versions_of(sender: str, known: KnownObject) -> KnownObject:
    """The twins' versions say nothing of each other, so the sender's are forgotten."""
    if known.field_versions:
        unnumbered = FieldVersion(0, sender, inferred=True)
        known.field_versions = field_versions.replaced(
            known.field_versions, lambda it: unnumbered if it.user_edit[1] == sender else it
        )
    return replace(known, version=None) if known.source == sender else known
