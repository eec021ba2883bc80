"""The ids under which a node's objects go out.

An object's public id is its local id, unless other nodes may know that id as another object: a
restored table counts the same numbers again, and a new system has numbers of its own.
"""

from collections.abc import Collection

from operator_app.core.envelope import Alias
from operator_app.core.references import Ref
from operator_app.exchange.workers.runtime import Setup
from operator_app.store import Store, binding
from operator_app.store.relinking import Relinking


class PublicIds:
    """Serves one group of changes."""

    def __init__(self, store: Store, setup: Setup) -> None:
        self._store = store
        self._setup = setup
        self._node = setup.settings.node
        state = binding.read(store.notes)
        self._has_spent_ids, self._former_names = bool(state.spent), state.former_names
        self._relinking = Relinking(store, self._node, setup.types.remote_name)

    def assign(self, refs: Collection[Ref]) -> None:
        """Links a new public id to each of these objects that needs one."""
        if not self._has_spent_ids or not (needed := self._relinking.new_public_aliases(refs)):
            return
        objects = self._store.objects
        rows = objects.mark_present(needed)
        links = objects.aliases(rows[ref] for ref in needed)
        new = {
            alias: ref
            for ref, alias in needed.items()
            if all(link[0] != self._node for link in links.get(rows[ref], ()))
        }
        if new:
            self._setup.system.remember(new)
            with self._store.write():
                objects.link({alias: rows[ref] for alias, ref in new.items()})

    def split(self, ref: Ref, links: list[Alias]) -> tuple[str, list[Alias]]:
        """An object's public id, and its other names."""
        for alias in links:
            if alias[0] == self._node:
                return alias[2], [other for other in links if other[0] != self._node]
        if self._former_names and not (links or self._setup.types.is_sent(ref[0])):
            type = self._setup.types.remote_name(ref[0])  # others have linked it by hand
            return ref[1], [(name, type, ref[1]) for name in self._former_names]
        return ref[1], links
