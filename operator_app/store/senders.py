"""Matches the node names that the operator types to those that messages bring, in any case."""

from collections.abc import Collection

from operator_app.store import Store

_UNMET = "unmet nodes"  # a topic of notes: names in the ID map that no message has brought yet


def spell(store: Store, typed: Collection[str]) -> dict[str, str]:
    """Each name as the ID map has it already."""
    known = _in_id_map(store)
    by_case = {name.casefold(): name for name in sorted(known)}
    return {
        name: name if name in known else by_case.setdefault(name.casefold(), name)
        for name in sorted(typed)
    }


def expect(store: Store, typed: set[str]) -> None:
    """Notes the names that are about to enter the ID map for the first time."""
    store.notes.put(_UNMET, dict.fromkeys(typed - _in_id_map(store), ""))


def meet(store: Store, senders: Collection[str]) -> None:
    """Gives the links that were typed before a node's first message that node's own spelling."""
    for typed in store.notes.topic(_UNMET):
        names = [name for name in senders if name.casefold() == typed.casefold()]
        if names and typed not in names:
            store.database.run(
                "UPDATE OR IGNORE link SET node = ? WHERE node = ? AND local_node = ?",
                (names[0], typed, store.local_node),
            )
        if names:
            store.notes.put(_UNMET, {typed: None})


def _in_id_map(store: Store) -> set[str]:
    query = "SELECT DISTINCT node FROM link WHERE local_node = ?"
    return {name for (name,) in store.database.rows(query, (store.local_node,))}
