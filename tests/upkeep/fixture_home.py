"""Writes the fixture of today's schema: `python -m tests.upkeep.fixture_home`.

Run it once for each release that changes the schema. A released fixture never changes.
"""

import shutil
import tempfile
from decimal import Decimal
from pathlib import Path

from operator_app.connectors.commerceml import files
from operator_app.connectors.commerceml import queue as exports
from operator_app.connectors.commerceml.export_store import Exports
from operator_app.core import codec
from operator_app.exchange.upkeep.purge import PurgeWorker
from operator_app.store.schema import FORMAT
from tests.support.commerceml import catalog_file, products
from tests.support.stepped import SteppedNode, envelope, reference
from tests.support.upkeep import run_chore

FOLDER = Path(__file__).parent / "homes"
TAKEN = envelope("taken", {"Цена": Decimal("1719.50")}, id="taken-1", version="7")


def contents(node):
    """What a later version has to find, read as the product reads it."""
    store = node.store
    ids = [
        message.id for queue in ("changes", "outbox", "inbox") for message in node.messages(queue)
    ]
    return {
        "node": node.node.settings.node,
        "types": {name: [*it.natural_key] for name, it in node.node.settings.types.items()},
        "messages": {
            queue: [
                [it.subject, it.state, it.problem and it.problem.code]
                for it in node.messages(queue)
            ]
            for queue in ("changes", "outbox", "inbox")
        },
        "bodies": [(message.body or b"").decode() for message in store.queues.read(ids)],
        "counts": {
            str(queue): {str(state): n for state, n in counts.items() if n}
            for queue, counts in store.queues.counts().items()
        },
        "records": [[type, id, content.decode()] for type, id, content in store.records.all()],
        "link": [*store.objects.linked([("erp", "Item", "taken")])["erp", "Item", "taken"]],
        "exports": [
            [export.state, files.kept_path(store.home, part.file).read_bytes().decode()]
            for export in Exports(store).newest()
            for part in export.parts
        ],
    }


def fill(node, folder):
    node.configure(types={"Catalog.Контрагенты": {"natural_key": ["ИНН"]}})
    run_chore(PurgeWorker(node.runtime))
    node.save("Item", "sent", {"Имя": "отправлен"})
    node.take_outbox()
    node.save("Item", "unsent", {"Имя": "в очереди"})
    node.apply(TAKEN, envelope("taken", {}, version="6"), b"unreadable")
    node.apply(envelope("waits", {"for": reference("Item", "absent")}))
    node.apply(envelope("elsewhere", {}, recipient="another"))
    node.receive(envelope("pending", {}))
    node.save("Item", "changed", {})
    (folder / "import.xml").write_bytes(catalog_file(products([1])))
    exports.add(node.store, [folder / "import.xml"])


def main():
    FOLDER.mkdir(exist_ok=True)
    name = f"schema-{FORMAT}"
    with tempfile.TemporaryDirectory() as scratch:
        with SteppedNode(Path(scratch, "shop")) as node:
            fill(node, Path(scratch))
            (FOLDER / f"{name}.json").write_bytes(codec.encode(contents(node)) + b"\n")
        shutil.make_archive(FOLDER / name, "zip", node.store.home.path)


if __name__ == "__main__":
    main()
