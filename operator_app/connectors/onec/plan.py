"""The node of an exchange plan: its changes, their receipt, and its counter."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from operator_app.connectors.onec import causes
from operator_app.connectors.onec.feed import Entry, read_feed
from operator_app.connectors.onec.service import Params, Service
from operator_app.core import limits
from operator_app.core.problems import Kind, Problem, Trouble
from operator_app.core.system import Change, Pulled

BATCH = 1000
SCHEMA_AGE = 900.0  # seconds within which a type that is no longer published gets noticed

_COUNTER = "counter/"  # the node's ReceivedNo, as last seen or caused
_ASKED = "message/"  # the last message that was read to its end
_RESTORED = "restored/"


class PlanNode(Struct):
    id: str
    code: str
    name: str
    received: int
    is_own: bool  # it stands for the base itself

    def is_called(self, guid_or_code: str) -> bool:
        name = guid_or_code.strip()
        return bool(name) and (name.lower() == self.id or name == self.code)


def nodes_of(service: Service, plan: str) -> list[PlanNode]:
    if plan not in service.schema().plans and plan not in service.recent_schema().plans:
        raise causes.ONEC_NO_PLAN(plan=plan)
    rows = service.select(f"ExchangePlan_{plan}", {})
    try:
        return [
            PlanNode(
                str(row["Ref_Key"]),
                str(row.get("Code") or "").strip(),
                str(row.get("Description") or ""),
                int(row["ReceivedNo"]),
                row.get("ThisNode") is True,
            )
            for row in rows
        ]
    except (KeyError, ValueError, TypeError) as error:
        raise causes.ONEC_UNREADABLE(reason=repr(error)) from None


def pause_in(positions: Mapping[str, str]) -> Problem | None:
    """Why the exchange waits for the operator's go-ahead, if it does."""
    for name, now in positions.items():
        if name.startswith(_RESTORED):
            was = positions[_COUNTER + name.removeprefix(_RESTORED)]
            return causes.ONEC_RESTORED.problem(was=was, now=now)
    return None


def going_ahead(positions: Mapping[str, str]) -> dict[str, str | None]:
    """The positions that end a pause: the counter is taken as it will be found."""
    return {name: None for name in positions if name.startswith((_RESTORED, _COUNTER, _ASKED))}


class Plan:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._settings = service.settings
        self._skipped: set[str] = set()

    def node(self) -> PlanNode:
        plan, chosen = self._settings.exchange_plan, self._settings.exchange_node
        for node in nodes_of(self._service, plan):
            if node.is_called(chosen):
                if node.is_own:
                    raise causes.ONEC_OWN_NODE(plan=plan)
                return node
        raise causes.ONEC_NO_NODE(plan=plan, node=chosen)

    def pull(self, positions: Mapping[str, str]) -> Iterator[Pulled]:
        node = self.node()
        counter, asked = _COUNTER + node.id, _ASKED + node.id
        was, now = int(positions.get(counter, node.received)), node.received
        if now < was:
            yield Pulled([], positions={_RESTORED + node.id: str(now)})
            raise causes.ONEC_RESTORED(was=was, now=now)
        if positions.get(counter) != str(now):
            # Our own receipt explains a rise only up to the message that we read.
            stolen = now > max(was, int(positions.get(asked, 0)))
            notices = [causes.ONEC_SECOND_READER.problem(was=was, now=now)] if stolen else []
            yield Pulled([], positions={counter: str(now)}, notices=notices)
        self._service.schema(max_age=SCHEMA_AGE)
        if missing := [type for type in self._settings.types if not self._service.published(type)]:
            raise causes.ONEC_NOT_PUBLISHED(types=", ".join(missing))

        point = f"'{self._settings.root}/ExchangePlan_{self._settings.exchange_plan}"
        message: Params = {"DataExchangePoint": f"{point}(guid'{node.id}')'", "MessageNo": now + 1}
        empty = True
        for batch in self._batches(message):
            empty = False
            yield batch
        if not empty:
            yield Pulled([], receipt=message, positions={asked: str(now + 1)})
            yield Pulled([], positions={counter: str(now + 1)})

    def confirm(self, receipt: Params) -> None:
        self._service.invoke("NotifyChangesReceived", receipt)

    def _batches(self, message: Params) -> Iterator[Pulled]:
        """Nothing for an empty feed, else at least one."""
        batch, size, entries = Pulled([]), 0, 0
        for entry in self._entries(message):
            entries += 1
            if self._settings.sends(entry.type):
                batch.changes.append(change := self._change(entry))
                size += len(change.content or b"")
            elif entry.type not in self._skipped:
                self._skipped.add(entry.type)
                batch.notices.append(causes.ONEC_NOT_CHOSEN.problem(type=entry.type))
            if entries >= BATCH or size >= limits.GROUP_BYTES:
                yield batch
                batch, size, entries = Pulled([]), 0, 0
        if entries:
            yield batch

    def _entries(self, message: Params) -> Iterator[Entry]:
        try:
            with self._service.feed(message) as chunks:
                yield from read_feed(chunks)
        except Trouble as trouble:
            problem = trouble.problem
            if problem.kind is Kind.OUTAGE:
                raise
            reason = problem.params.get("reason", "")
            if problem.code == causes.ONEC_REFUSED.code:
                raise causes.ONEC_FEED_REFUSED(reason=reason, detail=problem.detail) from None
            raise causes.ONEC_FEED_FAILED(reason=reason, detail=problem.detail) from None

    def _change(self, entry: Entry) -> Change:
        service = self._service
        entity = service.schema().entity(entry.type) or service.schema(0).entity(entry.type)
        if entity is None:
            raise causes.ONEC_NOT_PUBLISHED(types=entry.type)
        if entry.values is None:
            return Change(entry.type, entity.id_in(entry.key), entry.deleted)
        id = entity.id_of(entry.values) or entity.id_in(entry.key)
        return Change(entry.type, id, content=service.content(entity, entry.values))
