"""The ids under which a node's objects go out.

An object's public id is its local id, unless other nodes may know that id as another object: a
restored table counts the same numbers again, and a new system has numbers of its own.
"""

from collections.abc import Collection

from operator_app.core.envelope import Alias
from operator_app.core.identity import is_above, tagged
from operator_app.core.references import Ref
from operator_app.exchange.workers.runtime import Setup
from operator_app.store import Store, binding


class PublicIds:
    """Serves one group of changes."""

    def __init__(self, store: Store, setup: Setup) -> None:
        self._store = store
        self._setup = setup
        self._node = setup.settings.node
        state = binding.read(store.notes)
        self._spent, self._former_names = state.spent, state.former_names

    def assign(self, refs: Collection[Ref]) -> None:
        """Links a new public id to each of these objects that needs one."""
        spent, objects = self._spent, self._store.objects
        if spent is None:
            return
        plain = {ref: (self._node, self._setup.types.remote_name(ref[0]), ref[1]) for ref in refs}
        taken = objects.linked(plain.values())
        refs = [ref for ref in refs if plain[ref] in taken or is_above(spent.above, ref)]
        if not refs:
            return
        rows = objects.mark_present(refs)
        aliases = objects.aliases(rows[ref] for ref in refs)
        new = {
            (*plain[ref][:2], tagged(ref[1], spent.tag)): ref
            for ref in refs
            if all(alias[0] != self._node for alias in aliases.get(rows[ref], ()))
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
