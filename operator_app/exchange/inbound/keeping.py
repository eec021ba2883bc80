"""Stores what a group of inbox messages has done, in the transaction that makes them `done`."""

from collections.abc import Callable, Iterator, Sequence

from operator_app.core.causes.exchange import LOST_CONFLICT
from operator_app.core.envelope import Alias
from operator_app.core.references import Ref
from operator_app.core.system import Change
from operator_app.exchange.inbound import identity
from operator_app.exchange.inbound.application import Application
from operator_app.exchange.inbound.ledger import Ledger, Remote
from operator_app.exchange.inbound.letter import TAKEN, TAKEN_LOCAL, Letter
from operator_app.exchange.inbound.resolving import local_ref
from operator_app.store import Store
from operator_app.store.objects import Known

Effect = Application | Remote  # what was applied, or what a message waits for


def keep(store: Store, ledger: Ledger, effects: Sequence[Effect]) -> Callable[[], None]:
    """Returns what is to be done once the verdicts are written too."""
    applications = [effect for effect in effects if isinstance(effect, Application)]
    objects = {ref: known for each in applications for ref, known in each.objects.items()}
    if ledger.discovered:
        store.objects.mark_present(ledger.discovered)
    edited_meanwhile = store.objects.save(objects.values())
    if ledger.setup.system.in_home:
        contents = {ref: json for each in applications for ref, json in each.contents.items()}
        store.records.write(
            [
                (objects[ref].row or 0, ref[0], json)
                for ref, json in contents.items()
                if ref not in edited_meanwhile  # that edit is the later one, and is registered
            ]
        )
    links: dict[Alias, int] = {}
    parted: dict[Alias, int] = {}
    versions = {}
    for application in applications:
        if own := application.own:
            known = objects.get(own.ref, own)
            assert known.row is not None
            application.letter.message.object = known.row
            for alias in application.links:
                links.setdefault(alias, known.row)
            if application.parted:
                parted[application.links[0]] = known.row
            if own.row and known.version:
                versions[known.row] = known.version
            _keep_rarities(store, application, known, known.ref in edited_meanwhile)
        if application.letter.message.unchecked:
            store.seen.add([(*seen_as(application.letter), application.letter.message.id)])
    store.objects.link(links)
    store.objects.link(parted, replace=True)
    sends = [ref for each in applications for ref in each.sends]
    if amended := {ref for each in applications if each.letter.handler for ref in each.amended()}:
        # Whatever of these is to be sent must not pass for something that has been exchanged.
        registered = [objects[ref] for ref in amended if objects[ref].revision]
        to_send = amended & {*sends, *(store.changes.unsent(registered) if registered else ())}
        store.objects.forget_digests([objects[ref].row or 0 for ref in to_send])
    if sends:
        changes = [Change(*ref, ref in objects and objects[ref].deleted) for ref in sends]
        store.changes.register(changes, again=True)

    def wake() -> None:
        store.waits.wake(_names(applications))
        if versions:
            store.waits.drop_outdated(versions)
        if awaited := [effect for effect in effects if isinstance(effect, Remote)]:
            _wake_if_here(store, Ledger(store, ledger.setup, asks_system=False), awaited)

    return wake


def seen_as(letter: Letter) -> tuple[bytes, bytes]:
    return identity.key_of(letter.envelope.source, letter.id), identity.digest_of(letter.envelope)


def _keep_rarities(store: Store, application: Application, own: Known, edited: bool) -> None:
    if application.letter.message.meta in (TAKEN, TAKEN_LOCAL):
        application.sends.append(own.ref)
    if application.loser is not None and own.ref in application.contents and not edited:
        problem = LOST_CONFLICT.problem(node=application.letter.envelope.source)
        store.changes.keep_loser(own, *application.loser, problem)
    if own.ref not in application.before and own.row:
        for reserved in application.before.keys() - application.objects.keys():
            if reserved[0] == own.type:
                store.objects.rename(reserved, own.row)


def _names(applications: list[Application]) -> Iterator[Ref]:
    for application in applications:
        if application.objects:
            yield from application.objects
            yield from application.letter.remote.names


def _wake_if_here(store: Store, ledger: Ledger, awaited: list[Remote]) -> None:
    """Another thread may have committed the object after this group looked for it."""
    ledger.load_links(awaited)
    ledger.load_objects([ref for remote in awaited for ref in ledger.candidates(remote)])
    store.waits.wake(remote.names[0] for remote in set(awaited) if local_ref(ledger, remote))
