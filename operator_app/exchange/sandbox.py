"""Runs a node's mapping and handlers in a temporary home, for users' own tests."""

import os
import tempfile
import uuid
from pathlib import Path
from typing import Any, Self

from operator_app.core import codec
from operator_app.core.channel import Delivery, Received
from operator_app.core.problems import Kind, Trouble
from operator_app.core.settings.files import anchor_files
from operator_app.core.settings.root import from_tables, to_tables
from operator_app.core.states import Queue, State
from operator_app.core.system import Change, content_of
from operator_app.exchange.inbound.intake import Intake
from operator_app.exchange.inbound.worker import InboxWorker
from operator_app.exchange.outbound.publishing import ChangeWorker
from operator_app.exchange.outbound.registering import record_content, save_records
from operator_app.exchange.workers.runtime import Runtime
from operator_app.host.control import EngineLink
from operator_app.host.home import Home
from operator_app.host.secrets import Secrets
from operator_app.host.toml_files import read_toml
from operator_app.store import Store
from operator_app.store.browsing import Browsing

OTHER = "other"  # the node that the sandbox exchanges with


class Sandbox:
    """One node's types and handlers on the real code, with no server and no channel.

    The system and the channels in the settings are never opened. Objects are kept in a record
    store, unless `system` gives the settings of a test database.
    """

    def __init__(
        self,
        settings: str | os.PathLike[str] | dict[str, Any],
        node: str | None = None,
        system: dict[str, Any] | None = None,
    ) -> None:
        """`settings` are a TOML file or its tables. `node` picks one of several nodes."""
        folder = Path.cwd() if isinstance(settings, dict) else Path(settings).resolve().parent
        tables = settings if isinstance(settings, dict) else read_toml(Path(settings))
        whole = from_tables({"node": "sandbox"} | anchor_files(tables, folder))
        if node is None and not tables.keys() & {"node", "types"} and len(whole.nodes) == 1:
            [node] = whole.nodes
        local_node = whole.choose_node(node)
        own = to_tables(whole)["nodes"][local_node] if local_node else to_tables(whole)
        used = {key: own[key] for key in ("types", "handlers")}
        used |= {"node": whole.name_of(local_node), "nodes": {OTHER: {}}, "retry": {"attempts": 1}}
        checked = from_tables(used | ({"system": system} if system else {}))

        self._folder = tempfile.TemporaryDirectory(prefix="exchange-operator-")
        self._store = Store(Home.at(self._folder.name))
        self._store.notes.save_settings(checked)
        self._runtime = Runtime(self._store, Secrets(self._store.home))
        self._engine = EngineLink(self._store.home)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._runtime.close()
        self._engine.close()
        self._store.close()
        self._folder.cleanup()

    def receive(self, type: str, id: str, data: Any) -> Any:
        """Applies a message, or with None a deletion. `type` and `id` are the sender's.

        Returns the local object afterwards, or None. Raises Trouble if the message fails or waits.
        """
        event: dict[str, Any] = {"specversion": "1.0", "id": str(uuid.uuid4()), "source": OTHER}
        event |= {"type": type, "subject": str(id), "deleted": data is None, "data": data}
        before = self._last_id()
        intake = Intake(self._store, self._runtime.setup(), "", None)
        intake.take(Received([Delivery(codec.encode(event))]), {})
        self._work(before)
        alias = (OTHER, type, str(id))
        ref = self._store.objects.linked([alias]).get(alias)
        return ref and self.read(*ref)

    def send(self, type: str, id: str, data: dict[str, Any] | None = None) -> Any:
        """Sends a local object, after saving `data` as it in the record store.

        Returns the envelope as a dict, or None if nothing is sent. Raises Trouble if that fails.
        """
        before = self._last_id()
        if data is not None:
            change = Change(type, str(id), content=record_content(data))
            save_records(self._store, self._engine, [change])
        else:
            self._store.changes.register([Change(type, str(id))], again=True)
        self._work(before)
        name = self._runtime.setup().types.remote_name(type)
        for message in self._store.queues.read(range(before + 1, self._last_id() + 1)):
            if (message.type, message.subject) == (name, str(id)) and message.sender:
                return codec.decode(message.body or b"null")
        return None

    def read(self, type: str, id: str) -> Any:
        """A local object, or None."""
        ref = (type, str(id))
        content = content_of(self._runtime.system().read([ref]), ref)
        return content and codec.decode(content)

    def _last_id(self) -> int:
        return int(self._store.database.value("SELECT coalesce(max(id), 0) FROM message"))

    def _work(self, before: int) -> None:
        """Works until nothing is left, and raises the problem of the message after `before`."""
        runtime = self._runtime
        workers = ChangeWorker(runtime, Queue.CHANGES), InboxWorker(runtime, Queue.INBOX)
        while min(worker.step() for worker in workers) == 0:
            pass
        for row in Browsing(self._store.database).rows([before + 1]):
            if row.state == State.FAILED:  # or it would hold up the test's next message
                self._store.moves.discard([row.id])
            if row.problem and row.problem.kind is not Kind.NOTICE:
                raise Trouble(row.problem)
