"""Pulls from 1C the node's changes, the pages of a full load, and changes that were held back."""

from collections.abc import Iterator, Mapping

import msgspec

from operator_app.connectors.onec.attempts import Attempts
from operator_app.connectors.onec.full_load import FullLoad
from operator_app.connectors.onec.lookup import Lookup
from operator_app.connectors.onec.plan import SCHEMA_AGE, Plan
from operator_app.connectors.onec.service import Service
from operator_app.core import codec
from operator_app.core.references import Ref
from operator_app.core.system import Change, Pulled

_HELD = "held"  # a position: changed objects that may be our own, until that is settled


class Reader:
    def __init__(self, service: Service, attempts: Attempts) -> None:
        self.service = service
        self.plan = Plan(service)
        self._full_load = FullLoad(service)
        self._attempts = attempts
        self._held: dict[Ref, Change] = {}

    def pull(self, positions: Mapping[str, str]) -> Iterator[Pulled]:
        self._attempts.tidy()
        yield from self._released(msgspec.json.decode(positions.get(_HELD, "[]"), type=list[Ref]))
        if self.service.settings.exchange_plan:
            yield from map(self._holding_back, self.plan.pull(positions))
        else:  # or a base that is only written to would look well until a message came
            self.service.schema(max_age=SCHEMA_AGE)
        yield from map(self._holding_back, self._full_load.pull(positions))

    def _holding_back(self, batch: Pulled) -> Pulled:
        if batch.changes and (ours := self._attempts.ours(batch.changes)):
            self._held |= {ref: it for it in batch.changes if (ref := (it.type, it.id)) in ours}
            batch.changes = [it for it in batch.changes if (it.type, it.id) not in ours]
            batch.positions[_HELD] = codec.encode_text(list(self._held))
        return batch

    def _released(self, held: list[Ref]) -> Iterator[Pulled]:
        """Those that are settled, as they are now."""
        known = {ref: self._held[ref] for ref in held if ref in self._held}
        self._held = known | self._read([ref for ref in held if ref not in known])
        ours = self._attempts.ours(list(self._held.values())) if held else set()
        if settled := self._read([ref for ref in held if ref not in ours]):
            self._held = {ref: self._held[ref] for ref in ours}
            yield Pulled(list(settled.values()), positions={_HELD: codec.encode_text(sorted(ours))})

    def _read(self, refs: list[Ref]) -> dict[Ref, Change]:
        found = Lookup(self.service).read(refs)
        contents = {ref: it for ref, it in found.items() if isinstance(it, bytes)}
        return {ref: Change(*ref, ref not in found, contents.get(ref)) for ref in refs}
