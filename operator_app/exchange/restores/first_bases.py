"""Gives bases to the objects of a home of format 1, which kept only a digest of each.

Without a base, an object's next edit would count as an edit of all its fields, and undo what
other nodes have changed meanwhile.
"""

from typing import Any

from operator_app.core import codec, envelope
from operator_app.core.problems import Trouble
from operator_app.core.references import ALIASES, UNEXCHANGED, find_references
from operator_app.core.values import columns_of, equivalent, is_lines
from operator_app.exchange.merge.state import Data, digest_of
from operator_app.exchange.workers.runtime import Setup
from operator_app.store import Store
from operator_app.store.objects import KnownObject
from operator_app.store.relinking import Relinking


def recover_bases(store: Store, setup: Setup) -> None:
    """Goes on where a crash has left off. Raises Trouble if the system cannot be read."""
    system, types = setup.system, setup.types
    if system.in_home:  # a record is its own base
        return
    relinking = Relinking(store, setup.settings.node, types.remote_name)
    for page in relinking.pages():
        page = [it for it in page if types.is_sent(it.type) and setup.takes(it.type)]
        page = [known for known in page if known.source and not known.deleted]
        done = store.bases.read([known.row or 0 for known in page])
        page = [known for known in page if known.present and known.row not in done]
        contents = system.read([known.ref for known in page]) if page else {}
        bases = {
            known.row or 0: _base_of(store, setup, known, content)
            for known in page
            if isinstance(content := contents.get(known.ref), bytes)
        }
        if bases:
            with store.write():
                store.bases.write(bases)


def _base_of(store: Store, setup: Setup, known: KnownObject, content: bytes) -> bytes | None:
    """An object that has been edited since is held against its last envelope."""
    if digest_of(content) == known.digest:
        return content
    if (last := _last_data(store, setup, known)) is None:
        return None
    rename, base = setup.types.rules(known.type).rename, {}
    for name, value in codec.decode(content).items():
        if (remote := rename.get(name, name)) in last:
            before = _held_part(last[remote], value)
            base[name] = value if equivalent(before, value, None) else before
    return codec.encode(base)


def _last_data(store: Store, setup: Setup, known: KnownObject) -> Data | None:
    """The data that was last sent or applied, with local references."""
    try:
        last = envelope.parse(store.objects.last_exchanged(known) or b"")
    except Trouble:  # it has been purged, or came as a raw record
        return None
    data = codec.decode(last.data)
    for reference in find_references(data):
        alias = last.source, reference["$type"], reference["$id"]
        unlinked = setup.types.local_name(alias[1]), alias[2]
        reference["$type"], reference["$id"] = store.objects.linked([alias]).get(alias, unlinked)
        reference.pop(ALIASES, None)
        reference.pop(UNEXCHANGED, None)
    return data if isinstance(data, dict) else None


def _held_part(given: Any, stored: Any) -> Any:
    """Leaves out the columns of lines that the system does not keep."""
    if not (stored and is_lines(stored) and is_lines(given)):
        return given
    held = columns_of(stored)
    return [{column: row[column] for column in row if column in held} for row in given]
