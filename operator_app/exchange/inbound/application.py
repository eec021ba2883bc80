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
from operator_app.exchange.inbound.ledger import Ledger, Remote
from operator_app.exchange.inbound.letter import NODE, Letter, remote_of
from operator_app.exchange.inbound.resolving import Missing
from operator_app.store.objects import Known


class Application:
    __slots__ = (
        "_not_found",
        "before",
        "contents",
        "database",
        "has_read_own",
        "ledger",
        "letter",
        "links",
        "loser",
        "objects",
        "outdated",
        "own",
        "parted",
        "sends",
    )

    def __init__(
        self, ledger: Ledger, letter: Letter, database: Callable[[], Any] = lambda: None
    ) -> None:
        """`database` is Session.database, for a handler that asks for it."""
        self.ledger = ledger
        self.letter = letter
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
        letter, handler = self.letter, self.letter.handler
        if letter.is_whole and self._locate() and (self._parts_from_twin() or self._is_outdated()):
            return
        if handler:
            handler(letter.remote.type, InboundMessage(letter), InboundContext(self))
        elif letter.envelope.is_deletion:
            self.delete_own()
        elif letter.content is not None:
            self._put_own(self._identify(None), letter.content)
        elif isinstance(letter.data, dict):
            self.save_own(letter.data, letter.references)
        else:
            raise NOT_JSON(type=letter.remote.type)

    def writes(self) -> list[Write]:
        own = self.own and self.own.ref
        return [
            Write(
                *ref,
                self.contents[ref],
                new=not before.present,
                repeated=bool(before.attempted),
                origin=self.letter.remote.id if ref == own else "",
            )
            for ref, before in sorted(self.before.items(), key=lambda item: item[0] != own)
        ]

    def amended(self) -> list[Ref]:
        """What a handler wrote without any weighing of versions: local edits, in effect."""
        builds_on_own = self.has_read_own and not self.letter.is_whole
        own = None if builds_on_own else self.own and self.own.ref
        return [ref for ref in self.contents if ref != own]

    def note(self) -> None:
        """Lets the group's later messages see this one's work."""
        if self.parted:
            self.ledger.note_unlinked(self.letter.remote.aliases[0])
        for ref, known in self.objects.items():
            self.ledger.note(known, self.links if self.own and ref == self.own.ref else ())
        for ref, content in self.contents.items():
            self.ledger.note_content(ref, content)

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
                self.ledger.note_renamed(old, new, self.letter.remote.aliases)
                if self.own and self.own.ref == old:
                    self.own = replace(self.own, id=result.id)
        self.note()

    def recall(self, refs: list[Ref]) -> None:
        """The system says that this message took effect before a crash, and wrote these."""
        for ref in refs:
            known = self.ledger.hold(ref) or Known(*ref)
            is_own = ref == refs[0] and (
                not self.letter.handler or ref[0] == self.letter.remote.type
            )
            if is_own:
                self._own(known)
            if not is_own or not self._loses_to(known.version, known.source):
                self._put(known, self.ledger.content(ref), is_own)

    def reserve_own(self) -> bool:
        """Gives the object its id ahead of its content; False if that changes nothing."""
        known = self.find_own() or self._identify(None)
        self.objects[known.ref] = replace(known, promised=True)
        return bool(self.links) or not known.can_be_referred_to

    def find_own(self) -> Known | None:
        """Through the ids or the natural keys; None if it would be created."""
        if not self._locate():
            self._translate_key_fields()
            if known := self._match(self.letter.data):
                self._own(known)
        return self.own

    def save_own(
        self, data: dict[str, Any], references: list[tuple[dict[str, Any], Remote]]
    ) -> str:
        remote = self.letter.remote
        to_itself = [pair for pair in references if pair[1].aliases[0] == remote.aliases[0]]
        if to_itself:
            references = [pair for pair in references if pair[1].aliases[0] != remote.aliases[0]]
        resolving.translate(self.ledger, references)
        known = self._identify(data)
        for reference, _ in to_itself:
            resolving.point(reference, known.ref)
        self._put_own(known, codec.encode(self._sparing_local_fields(known, data)))
        return known.id

    def delete_own(self) -> None:
        if self._locate() and not self.letter.is_whole and self._parts_from_twin():
            return
        # One that was never here leaves its version all the same, so an older state stays out.
        self._put_own(self.find_own() or self._identify(None), None)

    def save_other(self, ref: Ref, data: dict[str, Any] | None) -> None:
        known = self.objects.get(ref) or self.ledger.hold(ref) or Known(*ref)
        self._put(known, None if data is None else codec.encode(data), is_own=False)

    def read(self, ref: Ref) -> bytes | None:
        if ref in self.contents:
            return self.contents[ref]
        self.ledger.hold(ref)
        self.has_read_own |= ref in self.ledger.candidates(self.letter.remote) or (
            self.own is not None and ref == self.own.ref
        )
        return self.ledger.content(ref)

    def copy_of(self, data: Any) -> tuple[Any, list[tuple[dict[str, Any], Remote]]]:
        """A handler's data, safe to rewrite, and the sender's references in it."""
        json = codec.encode(data)
        if not may_have_references(json):
            return data, []
        data, types = codec.decode(json), self.ledger.setup.types
        foreign = [reference for reference in find_references(data) if NODE in reference]
        return data, [(reference, remote_of(reference, types)) for reference in foreign]

    def _locate(self) -> Known | None:
        remote = self.letter.remote
        if self.own is None and remote is not self._not_found:
            if found := self.ledger.locate(remote):
                self._own(self.ledger.hold(found.ref) or found)
            self._not_found = remote
        return self.own

    def _match(self, data: Any) -> Known | None:
        try:
            return self.ledger.match(self.letter.remote, data)
        except Trouble as trouble:
            if trouble.problem.code == SEVERAL_MATCHES.code:
                raise Missing(trouble.problem, [self.letter.remote]) from None
            raise

    def _identify(self, data: Any) -> Known:
        return self._locate() or self._own(
            (data and self._match(data)) or self.ledger.create(self.letter.remote)
        )

    def _own(self, known: Known) -> Known:
        ledger = self.ledger
        self.own = known
        self.links = [
            alias
            for alias in self.letter.remote.aliases
            if not ledger.is_linked(alias) and alias[0] != ledger.setup.settings.node
        ]
        if self.links or known.row is None:
            self.objects.setdefault(known.ref, known)
        return known

    def _parts_from_twin(self) -> bool:
        """Where a natural key has made two of a sender's objects one, deleting one spares it."""
        letter, ledger = self.letter, self.ledger
        if not (
            letter.envelope.is_deletion and letter.envelope.subject and letter.rules.natural_keys
        ):
            return False
        assert self.own is not None
        if self.own.deleted or not ledger.has_twin(self.own, letter.remote.aliases[0]):
            return False
        self.objects.pop(self.own.ref, None)
        self.own, self.links = ledger.create(letter.remote), [letter.remote.aliases[0]]
        self._put(self.own, None, is_own=True)
        self.parted, self.outdated = True, TWIN_REMAINS.problem()
        return True

    def _translate_key_fields(self) -> None:
        """A natural key can hold a reference. One that is not known here matches nothing."""
        for reference, remote in self.letter.references if self.letter.rules.natural_keys else ():
            if NODE in reference and (ref := resolving.local_ref(self.ledger, remote)):
                resolving.point(reference, ref)

    def _loses_to(self, version: str | int | None, source: str) -> bool:
        envelope = self.letter.envelope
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
        known, ledger = self.own, self.ledger
        if self._loses_to(known.version, known.source):
            same_sender = known.source == self.letter.envelope.source
            self.outdated = (
                NEWER_CAME.problem() if same_sender else LOST_CONFLICT.problem(node=known.source)
            )
            return True
        if not known.present or known.attempted or not ledger.setup.types.is_sent(known.type):
            return False
        edited = ledger.edited_at(known.ref)
        if edited is None and (ledger.setup.system.in_home or not known.digest):
            return False
        content = ledger.content(known.ref)
        if versions.digest_of(content) == known.digest:
            return False
        node = ledger.setup.settings.node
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
        ref, envelope = known.ref, self.letter.envelope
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
        rules = self.letter.rules
        if not (rules.never_overwrite or rules.drop) or not known.present or known.deleted:
            return data
        data = {name: value for name, value in data.items() if name not in rules.never_overwrite}
        if self.ledger.setup.system.in_home:  # the others leave a field alone that is not given
            stored = codec.decode(self.ledger.content(known.ref) or b"{}")
            spared = (*rules.never_overwrite, *rules.drop)
            data |= {name: stored[name] for name in spared if name in stored and name not in data}
        return data
