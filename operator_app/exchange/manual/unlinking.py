"""Removes a link, and can undo the merge of two of one sender's objects that it stood for."""

from operator_app.core import codec
from operator_app.core.conflicts import EXISTS
from operator_app.core.envelope import Alias
from operator_app.core.listed import Link
from operator_app.core.states import Queue, State
from operator_app.exchange.inbound.id_map import PARTED_TWINS, parted_name
from operator_app.exchange.manual import amending
from operator_app.exchange.manual.fates import AS_IN_THE_EXCHANGE
from operator_app.exchange.merge import field_versions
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
    if (twin := _last_state(rows, twins)) and (fields := _set_by(runtime, twin, known)):
        again.append(amending.taking(runtime, twin, known, fields))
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


def _set_by(runtime: Runtime, row: Row, known: KnownObject) -> list[str]:
    """The fields of a message in which the object holds its sender's edit, and no other node's."""
    names = [EXISTS, *(codec.decode(amending.envelope_of(runtime, row).data) or ())]
    if not known.field_versions:
        return names if known.source == row.sender else []
    versions = field_versions.decode(known.field_versions, names, AS_IN_THE_EXCHANGE)
    return [name for name in names if versions[name].user_edit[1] == row.sender]
