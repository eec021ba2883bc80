"""Stores what a group of inbox messages has done, in the transaction that makes them `done`."""

from collections.abc import Callable, Iterator, Sequence

from operator_app.core.causes.exchange import LOST_CONFLICT
from operator_app.core.envelope import Alias
from operator_app.core.references import Ref
from operator_app.core.system import Change
from operator_app.exchange.inbound import idempotency
from operator_app.exchange.inbound.decode import TAKEN, TAKEN_LOCAL, DecodedMessage
from operator_app.exchange.inbound.id_map import IdMapCache, Remote
from operator_app.exchange.inbound.plan import WritePlanner
from operator_app.exchange.inbound.resolving import local_ref
from operator_app.store import Store
from operator_app.store.objects import Known

Effect = WritePlanner | Remote  # what was applied, or what a message waits for


def keep(store: Store, id_map: IdMapCache, effects: Sequence[Effect]) -> Callable[[], None]:
    """Returns what is to be done once the verdicts are written too."""
    planners = [effect for effect in effects if isinstance(effect, WritePlanner)]
    objects = {ref: known for each in planners for ref, known in each.objects.items()}
    if id_map.discovered:
        store.objects.mark_present(id_map.discovered)
    edited_meanwhile = store.objects.save(objects.values())
    if id_map.setup.system.in_home:
        contents = {ref: json for each in planners for ref, json in each.contents.items()}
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
    for planner in planners:
        if own := planner.own:
            known = objects.get(own.ref, own)
            assert known.row is not None
            planner.decoded.message.object = known.row
            for alias in planner.links:
                links.setdefault(alias, known.row)
            if planner.parted:
                parted[planner.links[0]] = known.row
            if own.row and known.version:
                versions[known.row] = known.version
            _keep_rarities(store, planner, known, known.ref in edited_meanwhile)
        if planner.decoded.message.unchecked:
            store.seen.add([(*seen_as(planner.decoded), planner.decoded.message.id)])
    store.objects.link(links)
    store.objects.link(parted, replace=True)
    sends = [ref for each in planners for ref in each.sends]
    if amended := {ref for each in planners if each.decoded.handler for ref in each.amended()}:
        # Whatever of these is to be sent must not pass for something that has been exchanged.
        registered = [objects[ref] for ref in amended if objects[ref].revision]
        to_send = amended & {*sends, *(store.changes.unsent(registered) if registered else ())}
        store.objects.forget_digests([objects[ref].row or 0 for ref in to_send])
    if sends:
        changes = [Change(*ref, ref in objects and objects[ref].deleted) for ref in sends]
        store.changes.register(changes, again=True)

    def wake() -> None:
        store.waits.wake(_names(planners))
        if versions:
            store.waits.drop_outdated(versions)
        if awaited := [effect for effect in effects if isinstance(effect, Remote)]:
            _wake_if_here(store, IdMapCache(store, id_map.setup, asks_system=False), awaited)

    return wake


def seen_as(decoded: DecodedMessage) -> tuple[bytes, bytes]:
    return idempotency.key_of(decoded.envelope.source, decoded.id), idempotency.digest_of(
        decoded.envelope
    )


def _keep_rarities(store: Store, planner: WritePlanner, own: Known, edited: bool) -> None:
    if planner.decoded.message.meta in (TAKEN, TAKEN_LOCAL):
        planner.sends.append(own.ref)
    if planner.loser is not None and own.ref in planner.contents and not edited:
        problem = LOST_CONFLICT.problem(node=planner.decoded.envelope.source)
        store.changes.keep_loser(own, *planner.loser, problem)
    if own.ref not in planner.before and own.row:
        for reserved in planner.before.keys() - planner.objects.keys():
            if reserved[0] == own.type:
                store.objects.rename(reserved, own.row)


def _names(planners: list[WritePlanner]) -> Iterator[Ref]:
    for planner in planners:
        if planner.objects:
            yield from planner.objects
            yield from planner.decoded.remote.names


def _wake_if_here(store: Store, id_map: IdMapCache, awaited: list[Remote]) -> None:
    """Another thread may have committed the object after this group looked for it."""
    id_map.load_links(awaited)
    id_map.load_objects([ref for remote in awaited for ref in id_map.candidates(remote)])
    store.waits.wake(remote.names[0] for remote in set(awaited) if local_ref(id_map, remote))
