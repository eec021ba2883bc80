"""Defines what a user's inbound handler is given."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

from operator_app.core.references import EMPTY_ID, Ref
from operator_app.exchange.inbound import resolving
from operator_app.exchange.inbound.decode import NODE, DecodedMessage, remote_of
from operator_app.exchange.inbound.id_map import IdMapCache, Remote
from operator_app.exchange.inbound.identify import Identifier
from operator_app.exchange.merge.state import Data

References = list[tuple[dict[str, Any], Remote]]


class Planner(Protocol):
    """The part of `WritePlanner` that a handler's calls lead to."""

    id_map: IdMapCache
    decoded: DecodedMessage
    identifier: Identifier
    sends: list[Ref]
    database: Callable[[], Any]
    write_first: Callable[[Ref], bool]

    def read(self, ref: Ref) -> Data | None: ...
    def copy_of(self, data: Any) -> tuple[Any, References]: ...
    def save_own(self, data: Data, references: References) -> str: ...
    def save_other(self, ref: Ref, data: Data | None) -> None: ...
    def delete_own(self) -> None: ...


class InboundMessage:
    def __init__(self, decoded: DecodedMessage) -> None:
        envelope = decoded.envelope
        self._decoded = decoded
        self.type = decoded.remote.type
        self.id = envelope.id
        self.subject = envelope.subject  # the object's id at the sender
        self.source = envelope.source
        self.time = envelope.time
        self.version = envelope.version
        self.deleted = envelope.is_deletion or decoded.is_left_out
        self.data: Any = decoded.data
        self.key = decoded.key  # the same at every try: pass it to whatever outside you call

    @property
    def record(self) -> Any:
        """The delivery in its channel's terms; for Kafka: topic, partition, offset and so on."""
        channel, message = self._decoded.channel, self._decoded.message
        return channel.record(message.body or b"", message.meta) if channel else None


class InboundContext:
    """Writes take effect together with the message's `done`, or not at all."""

    def __init__(self, planner: Planner) -> None:
        self._planner = planner
        self._id_map = planner.id_map
        self._decoded = planner.decoded
        self.node = planner.id_map.setup.settings.node

    @property
    def database(self) -> Any:
        """With a SQL system, its peewee database, inside this message's transaction."""
        return self._planner.database()

    def find(self, type: str, id: str | int | Mapping[str, Any]) -> str | None:
        """The local id of the object that the sender knows by this id or reference, or None."""
        if isinstance(id, Mapping) and NODE not in id:
            return str(id["$id"])
        remote = self._remote(type, id)
        if (ref := resolving.local_ref(self._id_map, remote)) and self._planner.write_first(ref):
            ref = resolving.local_ref(self._id_map, remote)  # the system may have chosen the id
        return ref and ref[1]

    def require(self, type: str, id: str | int | Mapping[str, Any]) -> str:
        """Like `find`, but postpones the message until the object has come."""
        if id in (None, "", EMPTY_ID):
            raise ValueError(f"an empty id names no {type}")
        if (found := self.find(type, id)) is None:
            raise resolving.not_yet([self._remote(type, id)])
        return found

    def read(self, type: str | None = None, id: str | None = None) -> Any:
        """A local object, by default the message's own; None if there is none.

        It stays locked until the message is done, so reading, adding and saving is safe.
        """
        if id is None:
            self._as_type(type)
            own = self._planner.identifier.find()
            return own and self._planner.read(own.ref)
        return self._planner.read((type or self._decoded.remote.type, str(id)))

    def save(self, data: dict[str, Any], type: str | None = None, id: str | None = None) -> str:
        """Writes a local object and returns its id. With no `id`, it is the message's own.

        References taken from `message.data` are translated; those that you make hold local ids.
        """
        if not isinstance(data, dict):
            raise TypeError("save() takes a dict")
        data, references = self._planner.copy_of(data)
        if id is None:
            self._as_type(type)
            return self._planner.save_own(data, references)
        resolving.translate(self._id_map, references)
        self._planner.save_other((type or self._decoded.remote.type, str(id)), data)
        return str(id)

    def delete(self, type: str | None = None, id: str | None = None) -> None:
        """Deletes a local object, by default the message's own."""
        if id is None:
            self._as_type(type)
            self._planner.delete_own()
        else:
            self._planner.save_other((type or self._decoded.remote.type, str(id)), None)

    def send(self, type: str, id: str) -> None:
        """Registers a change. What an inbound handler saves is otherwise not sent on."""
        self._planner.sends.append((type, str(id)))

    def _remote(self, type: str, id: str | int | Mapping[str, Any]) -> Remote:
        types = self._id_map.setup.types
        if isinstance(id, Mapping):
            return remote_of(dict(id), types)
        return Remote(type, ((self._decoded.envelope.source, types.remote_name(type), str(id)),))

    def _as_type(self, type: str | None) -> None:
        decoded = self._decoded
        if type and type != decoded.remote.type:
            own = self._planner.identifier.own
            if own and own.type != type:
                raise ValueError(f"the message's own object is a {own.type}: give an id")
            decoded.remote = Remote(type, decoded.remote.aliases)
            decoded.rules = self._id_map.setup.types.rules(type)
