"""The work on one inbox message. It writes nothing: it says what is to be written."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from operator_app.core import codec
from operator_app.core.causes.exchange import (
    LOST_CONFLICT,
    NEWER_CAME,
    NOT_JSON,
    SEVERAL_MATCHES,
    TWIN_REMAINS,
)
from operator_app.core.envelope import Alias
from operator_app.core.problems import Problem, Trouble
from operator_app.core.references import Ref, find_references, may_have_references
from operator_app.core.system import Write, Written
from operator_app.exchange import versions
from operator_app.exchange.handling.contexts import InboundContext, InboundMessage
from operator_app.exchange.inbound import resolving
from operator_app.exchange.inbound.decode import NODE, DecodedMessage, remote_of
from operator_app.exchange.inbound.id_map import IdMapCache, Remote
from operator_app.exchange.inbound.resolving import Missing
from operator_app.store.objects import Known


class WritePlanner:
    __slots__ = (
        "_not_found",
        "before",
        "contents",
        "database",
        "decoded",
        "has_read_own",
        "id_map",
        "links",
        "loser",
        "objects",
        "outdated",
        "own",
        "parted",
        "sends",
    )

    def __init__(
        self,
        id_map: IdMapCache,
        decoded: DecodedMessage,
        database: Callable[[], Any] = lambda: None,
    ) -> None:
        """`database` is Session.database, for a handler that asks for it."""
        self.id_map = id_map
        self.decoded = decoded
        self.database = database
        self.own: Known | None = None  # the message's own object, as it was found
        self.has_read_own = False
        self.parted = False  # the sender's id leaves the object that it led to
        self._not_found: Remote | None = None
        self.links: list[Alias] = []  # new ones, to the own object
        self.objects: dict[Ref, Known] = {}  # as they are to be stored
        self.before: dict[Ref, Known] = {}  # of those that are written
        self.contents: dict[Ref, bytes | None] = {}
        self.sends: list[Ref] = []
        self.outdated: Problem | None = None  # why the own object was left as it is
        self.loser: tuple[bytes | None] | None = None  # a local edit that is overwritten

    def run(self) -> None:
        """Raises Trouble, or Busy."""
        decoded, handler = self.decoded, self.decoded.handler
        if decoded.is_whole and self._locate() and (self._parts_from_twin() or self._is_outdated()):
            return
        if handler:
            handler(decoded.remote.type, InboundMessage(decoded), InboundContext(self))
        elif decoded.envelope.is_deletion:
            self.delete_own()
        elif decoded.content is not None:
            self._put_own(self._identify(None), decoded.content)
        elif isinstance(decoded.data, dict):
            self.save_own(decoded.data, decoded.references)
        else:
            raise NOT_JSON(type=decoded.remote.type)

    def writes(self) -> list[Write]:
        own = self.own and self.own.ref
        return [
            Write(
                *ref,
                self.contents[ref],
                new=not before.present,
                repeated=bool(before.attempted),
                origin=self.decoded.remote.id if ref == own else "",
            )
            for ref, before in sorted(self.before.items(), key=lambda item: item[0] != own)
        ]

    def amended(self) -> list[Ref]:
        """What a handler wrote without any weighing of versions: local edits, in effect."""
        builds_on_own = self.has_read_own and not self.decoded.is_whole
        own = None if builds_on_own else self.own and self.own.ref
        return [ref for ref in self.contents if ref != own]

    def note(self) -> None:
        """Lets the group's later messages see this one's work."""
        if self.parted:
            self.id_map.note_unlinked(self.decoded.remote.aliases[0])
        for ref, known in self.objects.items():
            self.id_map.note(known, self.links if self.own and ref == self.own.ref else ())
        for ref, content in self.contents.items():
            self.id_map.note_content(ref, content)

    def note_written(self, writes: list[Write], written: list[Written]) -> None:
        """Takes over the ids and the content that an outside system came up with."""
        for write, result in zip(writes, written, strict=True):
            old, new = (write.type, write.id), (write.type, result.id)
            known = self.objects.pop(old)
            self.objects[new] = replace(
                known, id=result.id, digest=versions.digest_of(result.content)
            )
            del self.contents[old]
            self.contents[new] = result.content
            if new != old:
                self.id_map.note_renamed(old, new, self.decoded.remote.aliases)
                if self.own and self.own.ref == old:
                    self.own = replace(self.own, id=result.id)
        self.note()

    def recall(self, refs: list[Ref]) -> None:
        """The system says that this message took effect before a crash, and wrote these."""
        for ref in refs:
            known = self.id_map.hold(ref) or Known(*ref)
            is_own = ref == refs[0] and (
                not self.decoded.handler or ref[0] == self.decoded.remote.type
            )
            if is_own:
                self._own(known)
            if not is_own or not self._loses_to(known.version, known.source):
                self._put(known, self.id_map.content(ref), is_own)

    def reserve_own(self) -> bool:
        """Gives the object its id ahead of its content; False if that changes nothing."""
        known = self.find_own() or self._identify(None)
        self.objects[known.ref] = replace(known, promised=True)
        return bool(self.links) or not known.can_be_referred_to

    def find_own(self) -> Known | None:
        """Through the ids or the natural keys; None if it would be created."""
        if not self._locate():
            self._translate_key_fields()
            if known := self._match(self.decoded.data):
                self._own(known)
        return self.own

    def save_own(
        self, data: dict[str, Any], references: list[tuple[dict[str, Any], Remote]]
    ) -> str:
        remote = self.decoded.remote
        to_itself = [pair for pair in references if pair[1].aliases[0] == remote.aliases[0]]
        if to_itself:
            references = [pair for pair in references if pair[1].aliases[0] != remote.aliases[0]]
        resolving.translate(self.id_map, references)
        known = self._identify(data)
        for reference, _ in to_itself:
            resolving.point(reference, known.ref)
        self._put_own(known, codec.encode(self._sparing_local_fields(known, data)))
        return known.id

    def delete_own(self) -> None:
        if self._locate() and not self.decoded.is_whole and self._parts_from_twin():
            return
        # One that was never here leaves its version all the same, so an older state stays out.
        self._put_own(self.find_own() or self._identify(None), None)

    def save_other(self, ref: Ref, data: dict[str, Any] | None) -> None:
        known = self.objects.get(ref) or self.id_map.hold(ref) or Known(*ref)
        self._put(known, None if data is None else codec.encode(data), is_own=False)

    def read(self, ref: Ref) -> bytes | None:
        if ref in self.contents:
            return self.contents[ref]
        self.id_map.hold(ref)
        self.has_read_own |= ref in self.id_map.candidates(self.decoded.remote) or (
            self.own is not None and ref == self.own.ref
        )
        return self.id_map.content(ref)

    def copy_of(self, data: Any) -> tuple[Any, list[tuple[dict[str, Any], Remote]]]:
        """A handler's data, safe to rewrite, and the sender's references in it."""
        json = codec.encode(data)
        if not may_have_references(json):
            return data, []
        data, types = codec.decode(json), self.id_map.setup.types
        foreign = [reference for reference in find_references(data) if NODE in reference]
        return data, [(reference, remote_of(reference, types)) for reference in foreign]

    def _locate(self) -> Known | None:
        remote = self.decoded.remote
        if self.own is None and remote is not self._not_found:
            if found := self.id_map.locate(remote):
                self._own(self.id_map.hold(found.ref) or found)
            self._not_found = remote
        return self.own

    def _match(self, data: Any) -> Known | None:
        try:
            return self.id_map.match(self.decoded.remote, data)
        except Trouble as trouble:
            if trouble.problem.code == SEVERAL_MATCHES.code:
                raise Missing(trouble.problem, [self.decoded.remote]) from None
            raise

    def _identify(self, data: Any) -> Known:
        return self._locate() or self._own(
            (data and self._match(data)) or self.id_map.create(self.decoded.remote)
        )

    def _own(self, known: Known) -> Known:
        id_map = self.id_map
        self.own = known
        self.links = [
            alias
            for alias in self.decoded.remote.aliases
            if not id_map.is_linked(alias) and alias[0] != id_map.setup.settings.node
        ]
        if self.links or known.row is None:
            self.objects.setdefault(known.ref, known)
        return known

    def _parts_from_twin(self) -> bool:
        """Where a natural key has made two of a sender's objects one, deleting one spares it."""
        decoded, id_map = self.decoded, self.id_map
        if not (
            decoded.envelope.is_deletion and decoded.envelope.subject and decoded.rules.natural_keys
        ):
            return False
        assert self.own is not None
        if self.own.deleted or not id_map.has_twin(self.own, decoded.remote.aliases[0]):
            return False
        self.objects.pop(self.own.ref, None)
        self.own, self.links = id_map.create(decoded.remote), [decoded.remote.aliases[0]]
        self._put(self.own, None, is_own=True)
        self.parted, self.outdated = True, TWIN_REMAINS.problem()
        return True

    def _translate_key_fields(self) -> None:
        """A natural key can hold a reference. One that is not known here matches nothing."""
        for reference, remote in self.decoded.references if self.decoded.rules.natural_keys else ():
            if NODE in reference and (ref := resolving.local_ref(self.id_map, remote)):
                resolving.point(reference, ref)

    def _loses_to(self, version: str | int | None, source: str) -> bool:
        envelope = self.decoded.envelope
        if version is None:
            return False
        ours, theirs = (
            versions.rank(version, source),
            versions.rank(envelope.version, envelope.source),
        )
        return ours is not None and theirs is not None and theirs < ours

    def _is_outdated(self) -> bool:
        """Weighs the message against the version in force, and against an edit not yet sent."""
        assert self.own is not None
        known, id_map = self.own, self.id_map
        if self._loses_to(known.version, known.source):
            same_sender = known.source == self.decoded.envelope.source
            self.outdated = (
                NEWER_CAME.problem() if same_sender else LOST_CONFLICT.problem(node=known.source)
            )
            return True
        if not known.present or known.attempted or not id_map.setup.types.is_sent(known.type):
            return False
        edited = id_map.edited_at(known.ref)
        if edited is None and (id_map.setup.system.in_home or not known.digest):
            return False
        content = id_map.content(known.ref)
        if versions.digest_of(content) == known.digest:
            return False
        node = id_map.setup.settings.node
        if edited is not None and self._loses_to(
            version := versions.following(known, edited), node
        ):
            # With no digest it is sent even if the edit is undone: the sender must hear who won.
            self.objects[known.ref] = replace(known, version=str(version), source=node, digest=None)
            self.outdated = LOST_CONFLICT.problem(node=node)
            return True
        self.loser = (content,)
        return False

    def _put_own(self, known: Known, content: bytes | None) -> None:
        # A handler that builds on what is there overwrites nothing, whatever its message's version.
        if self.has_read_own or known.ref in self.before or not self._is_outdated():
            self._put(self.objects.get(known.ref, known), content, is_own=True)

    def _put(self, known: Known, content: bytes | None, is_own: bool) -> None:
        ref, envelope = known.ref, self.decoded.envelope
        if content is not None or known.present or known.attempted:
            self.before.setdefault(ref, known)
            self.contents[ref] = content
        version, source = known.version, known.source
        if is_own and not self._loses_to(version, source):
            version = version if envelope.version is None else str(envelope.version)
            source = envelope.source
        self.objects[ref] = Known(
            *ref,
            present=known.present or content is not None,
            deleted=content is None,
            version=version,
            source=source,
            digest=versions.digest_of(content),
            revision=known.revision,
            row=known.row,
        )

    def _sparing_local_fields(self, known: Known, data: dict[str, Any]) -> dict[str, Any]:
        rules = self.decoded.rules
        if not (rules.never_overwrite or rules.drop) or not known.present or known.deleted:
            return data
        data = {name: value for name, value in data.items() if name not in rules.never_overwrite}
        if self.id_map.setup.system.in_home:  # the others leave a field alone that is not given
            stored = codec.decode(self.id_map.content(known.ref) or b"{}")
            spared = (*rules.never_overwrite, *rules.drop)
            data |= {name: stored[name] for name in spared if name in stored and name not in data}
        return data
