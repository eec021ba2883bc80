"""Getting back in step after a home was copied or restored, or its local system was."""

import uuid
from contextlib import closing, suppress
from pathlib import Path

from operator_app.core.batches import batched
from operator_app.core.causes import upkeep as causes
from operator_app.core.clock import local_time
from operator_app.core.problems import Problem, Trouble
from operator_app.core.references import Ref
from operator_app.core.settings.base import TOP, ChannelSettings
from operator_app.core.settings.root import RESERVED_NAMES, Settings
from operator_app.exchange.merge.state import digest_of
from operator_app.exchange.opening import open_system
from operator_app.exchange.outbound.registering import BATCH
from operator_app.host.control import EngineLink
from operator_app.host.engine_lock import holding
from operator_app.host.home import Home
from operator_app.host.secrets import Secrets
from operator_app.operations import objects
from operator_app.operations.bulk import Progress, quietly
from operator_app.operations.node import Node
from operator_app.operations.reading import without_handlers
from operator_app.store import purge
from operator_app.store.origin import Origin
from operator_app.store.replay import Replay

READ_AT_ONCE = 500


def doubt(node: Node) -> Problem | None:
    """Why this home may not exchange before it is confirmed."""
    return Origin(node.store.notes, node.home).doubt()


def confirm(node: Node) -> Problem:
    """Lets a copied or restored home exchange."""
    origin = Origin(node.store.notes, node.home)
    last, here = origin.last_place(), origin.here
    if last and last.machine == here.machine and last.folder != here.folder:
        original = Home(Path(last.folder))
        if original.database.exists():
            _refuse_beside(node, original)
        else:
            _bring_secrets(node, original)
    origin.confirm()
    confirmed = causes.HOME_CONFIRMED.problem()
    node.did(confirmed)
    return confirmed


def gaps_since(node: Node, since: float) -> Problem | None:
    """A warning, if the retention has taken some of the messages since then."""
    until = purge.purged_until(node.store)
    return (
        causes.PARTLY_PURGED.problem(until=local_time(until)) if until and since <= until else None
    )


def send_again(node: Node, since: float | None = None, progress: Progress = quietly) -> Problem:
    """Every object, or those sent since then. A receiver that has one already loses nothing."""
    settings, again, count = node.settings, Replay(node.store), 0
    types = []
    if since is None:
        known = {*settings.types, *settings.system.known_types}
        with without_handlers(node) as runtime:
            is_sent = runtime.setup().types.is_sent
            types = sorted(filter(is_sent, {*again.types(), *known}))
        changes = [change for change in again.deletions() if change.type in types]
    else:
        changes = again.sent_since(since)
    for batch in batched(changes, BATCH):
        count += len(node.store.changes.register(batch, again=True))
    for type in types:
        count += objects.send_type_again(node, type, progress).count
    queued = causes.QUEUED_TO_SEND_AGAIN.problem(count=count)
    node.did(queued)
    return queued


def can_apply_again(node: Node) -> bool:
    return not node.settings.system.in_home


def count_applied(node: Node, since: float) -> int:
    """How many messages `apply_again` would take."""
    if not can_apply_again(node):
        raise causes.RECORDS_NOT_APART()
    return Replay(node.store).count_applied(since)


def apply_again(node: Node, since: float) -> Problem:
    """For a local system that was put back to that time. Raises Trouble while an engine runs."""
    if not can_apply_again(node):
        raise causes.RECORDS_NOT_APART()
    again = Replay(node.store)
    stale: dict[Ref, int] = {}
    gone: dict[int, str] = {}
    with (
        holding(node.home),
        closing(open_system(node.settings, node.store, node.secrets)) as system,
    ):
        touched = again.touched_since(since)
        for refs in batched(touched, READ_AT_ONCE):
            contents = system.read(refs)
            for ref in refs:
                row, digest = touched[ref]
                content = contents.get(ref)
                if isinstance(content, Problem) or digest_of(content) != digest:
                    stale[ref] = row
            unread = {ref for ref in refs if ref in stale and ref not in contents}
            for type, id in unread - system.existing(unread):
                # A table that counts its ids has gone back too, and will give this one to another.
                gone[stale[type, id]] = id if system.accepts_id(type, id) else str(uuid.uuid4())
        count = again.apply_since(since, stale.values(), gone)
    queued = causes.QUEUED_TO_APPLY_AGAIN.problem(since=local_time(since), count=count)
    node.did(queued)
    return queued


def _refuse_beside(node: Node, original: Home) -> None:
    with closing(EngineLink(original)) as link:
        if link.report() is None:
            return
    with Node.open(original.path) as other:
        theirs = _channels_of(other.settings)
    if any(channel in theirs for channel in _channels_of(node.settings)):
        raise causes.ORIGINAL_RUNS(folder=original.path)


def _channels_of(settings: Settings) -> list[ChannelSettings]:
    nodes = map(settings.of_node, settings.local_nodes)
    return [channel for node in nodes for channel in node.channels.values()]


def _bring_secrets(node: Node, original: Home) -> None:
    """Copies the secrets, which the keyring knows by the folder that the home was moved from."""
    with suppress(Trouble):  # with no keyring there is nothing to bring along
        for local_node in {TOP, *node.settings.local_nodes}:
            ours, theirs = (each.of_node(local_node) for each in (node.secrets, Secrets(original)))
            for name in (*RESERVED_NAMES, *node.settings.of_node(local_node).channels):
                if not ours.find(name) and (secret := theirs.find(name)):
                    ours.save(name, secret)
