"""Gives a node's objects of one type the form in which they are compared.

That is the form that they have in the exchange. But where they go only one way, and their receiver
works values out of them, it is what the receiver should hold, under the exchange's field names.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

import msgspec

from operator_app.core import codec
from operator_app.core.mapping import TypeMapping
from operator_app.core.mapping.paths import Data, Path, copied
from operator_app.core.problems import Kind, Trouble
from operator_app.core.settings.types import TypeSettings
from operator_app.core.system import FieldList
from operator_app.core.values import columns_of, is_lines
from operator_app.exchange.compare.side import Terms
from operator_app.exchange.outbound.contexts import ChangedObject, OutboundContext
from operator_app.exchange.outbound.filtering import SendFilter
from operator_app.exchange.workers.runtime import Setup
from operator_app.store.objects import KnownObject

FILTER_KEPT_FOR = 20_000  # objects, since it remembers all that they refer to


@lru_cache(64)
def rules_from(text: str) -> TypeSettings:
    """Another node's settings for a type, as its offer has them."""
    return msgspec.json.decode(text, type=TypeSettings)


class ComparedForm:
    """Applies the outbound handler, the mapping and the filters, as sending to one node would."""

    def __init__(self, setup: Setup, type: str, other: str, is_sent: bool, terms: Terms) -> None:
        self._setup = setup
        self._type = type
        self._other = other
        rules = setup.types.rules(type)
        self._mapping, self._names = rules.mapping, _only_names(rules)
        computed = {".".join(path) for path in rules.mapping.incoming.targets}
        private = tuple(name for name in rules.drop if name not in computed)
        self._held = TypeSettings(rename=rules.rename, drop=private).mapping
        self._is_view = terms.view == setup.settings.node
        self._is_sent = is_sent and not self._is_view
        self._is_viewed = terms.view == other
        theirs = rules_from(terms.rules[other]) if other in terms.rules else None
        self._theirs = theirs if theirs and (self._is_viewed or theirs.take_if) else None
        self._their_names = _only_names(theirs or TypeSettings())
        self._filter, self._filtered = SendFilter(setup), 0
        self.handler = setup.handlers.outbound(type) if self._is_sent else None
        self.changes_objects = bool(
            self.handler or self._theirs or rules.send_if or rules.mapping.changes_outgoing
        )

    def of(self, id: str, data: Data) -> Data | None:
        """None for an object that is not to reach the other node. It uses `data` up."""
        if self._is_view:
            return self._held.to_remote(data)
        if not self._passes(id, data):
            return None
        if self.handler:
            change = ChangedObject(self._type, id, False)
            context = OutboundContext(self._setup, change, codec.encode(data))
            made = self.handler(self._type, change, context)
            if not isinstance(made, dict) or context.recipient not in (None, self._other):
                return None
            data = codec.decode(codec.encode(made))
        data = self._sent(id, data)
        if self._theirs and self._is_sent:
            with suppress(Trouble):  # its message fails too, and so it shows as a difference
                taken = self._theirs.mapping.to_local(copied(data), id)
                if not taken.is_taken:
                    return None
                return self._their_names.to_remote(taken.data) if self._is_viewed else data
        return data

    def is_withdrawn(self, known: KnownObject, content: bytes) -> bool:
        """Whether `send_if` now leaves out an object that the other nodes were sent."""
        is_left_out = not self._passes(known.id, codec.decode(content))
        return is_left_out and self._filter.withdraws(known, None, content)

    def to_local(self, data: Data) -> Data:
        """The other side's form of an object, with local names and values."""
        with suppress(Trouble):
            return (self._names if self._is_view else self._mapping).to_local(copied(data)).data
        return {}

    def fields(self) -> tuple[FieldList | None, FieldList | None]:
        """Those that it sends, and those that it holds. None where only the objects can tell."""
        local, mapping = self._setup.system.fields(self._type), self._mapping
        if local is None:
            return None, None
        sent = with_paths(without_paths(local, mapping.not_sent), mapping.outgoing.targets)
        return None if self.handler else self._renamed(sent), self._renamed(local)

    def _renamed(self, fields: FieldList) -> FieldList:
        remote = self._mapping.remote_path
        return {
            remote((name,))[0]: columns and sorted(remote((name, it))[1] for it in columns)
            for name, columns in fields.items()
        }

    def _passes(self, id: str, data: Data) -> bool:
        self._filtered += 1
        if self._filtered % FILTER_KEPT_FOR == 0:
            self._filter = SendFilter(self._setup)
        try:
            return not self._is_sent or self._mapping.sends(data, id, self._filter.read)
        except Trouble as trouble:
            _raise_if_outage(trouble)
            return True

    def _sent(self, id: str, data: Data) -> Data:
        """An object that the mapping fails on keeps its values, and so shows as a difference."""
        mapping = self._mapping
        if not (mapping.tables or mapping.outgoing):
            return mapping.to_remote(data)
        try:
            return mapping.to_remote(copied(data), id, self._filter.read)
        except Trouble as trouble:
            _raise_if_outage(trouble)
            return self._names.to_remote(data)


def fields_of(objects: Iterable[Data]) -> FieldList:
    columns: dict[str, set[str]] = {}
    for data in objects:
        for name, value in data.items():
            found = columns.setdefault(name, set())
            if value and is_lines(value):
                found |= columns_of(value)
    return {name: sorted(found) or None for name, found in columns.items()}


def with_paths(fields: FieldList, paths: Iterable[Path]) -> FieldList:
    fields = dict(fields)
    for name, *column in paths:
        columns = fields.setdefault(name, None)
        if columns and column:
            fields[name] = sorted({*columns, column[0]})
    return fields


def without_paths(fields: FieldList, paths: Iterable[Path]) -> FieldList:
    paths = set(paths)
    return {
        name: columns and [column for column in columns if (name, column) not in paths]
        for name, columns in fields.items()
        if (name,) not in paths
    }


def _only_names(rules: TypeSettings) -> TypeMapping:
    return TypeSettings(rename=rules.rename).mapping


def _raise_if_outage(trouble: Trouble) -> None:
    if trouble.problem.kind is Kind.OUTAGE:
        raise trouble
