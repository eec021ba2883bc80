"""Nodes in processes of their own, through the bundled hub and through an ill-mannered one."""

import random
from contextlib import ExitStack, closing
from decimal import Decimal
from uuid import UUID

import pytest

from operator_app.core import codec
from operator_app.core.channel import Outgoing
from operator_app.core.envelope import parse
from operator_app.core.states import OPEN, Queue
from operator_app.exchange.opening import open_channel
from tests.support.foreign_hub import ForeignHub, Quirks
from tests.support.hubs import HubProcess
from tests.support.nodes import RealNode
from tests.support.waiting import until

ILL_MANNERS = {
    "duplicate": 0.2,
    "reorder": 0.5,
    "expire_token": 0.02,
    "redirect": 0.05,
    "drop_ack": 0.1,
    "redirect_to_login": 0.002,
    "lose_reply": 0.002,
    "cut_reply": 0.002,
}
THREADS = {"changes": 4, "outbox": 4, "inbox": 4}


@pytest.fixture(params=["bundled", "foreign"])
def hub(request, tmp_path):
    if request.param == "bundled":
        with HubProcess(tmp_path / "hub") as hub:
            yield hub
    else:
        with ForeignHub([], Quirks(**ILL_MANNERS)) as hub:
            yield hub
        assert {"duplicate", "reorder", "expire_token", "redirect", "drop_ack"} <= hub.met.keys()


@pytest.fixture
def join(hub, tmp_path):
    with ExitStack() as stack:

        def join(name, **tables):
            node = RealNode(tmp_path / name, threads=THREADS, **tables)
            return stack.enter_context(node).join(hub)

        yield join


@pytest.fixture(params=["generated", "sample"])
def catalog(request, tmp_path):
    """A records file in which every reference points to a later line."""
    if request.param == "sample":
        return request.getfixturevalue("samples") / "records" / "catalog.jsonl"
    chance = random.Random(1)
    groups = [str(UUID(int=chance.getrandbits(128))) for _ in range(12)]
    records = [
        {
            "type": "Catalog.Products",
            "id": f"p{number}",
            "data": {
                "Наименование": f'Товар "{number}"',
                "Цена": Decimal(f"{chance.getrandbits(70)}.50"),
                "Группа": reference("Catalog.Groups", chance.choice(groups)),
            },
        }
        for number in range(120)
    ]
    for id, parent in zip(groups, [*groups[1:], None], strict=True):
        data = {"Родитель": parent and reference("Catalog.Groups", parent)}
        records.append({"type": "Catalog.Groups", "id": id, "data": data})
    (path := tmp_path / "catalog.jsonl").write_bytes(b"\n".join(map(codec.encode, records)))
    return path


def reference(type, id):
    return {"$type": type, "$id": id}


def settle(hub, *nodes):
    """Waits until no message is open or on its way. A failed one would stay open."""

    def counts():
        return [node.counts(queue) for node in nodes for queue in Queue]

    def is_quiet():
        before = counts()
        assert not any("failed" in queue for queue in before), before
        is_open = any(state in OPEN for queue in before for state in queue)
        return not is_open and not hub.waiting() and counts() == before

    until(is_quiet)


def exported(node):
    return node.call("records", "export").stdout


# `catalog` comes first: if it skips, no hub is left asking why it met no traffic.
def test_a_catalog_arrives_whole_edits_come_back_and_a_repeat_changes_nothing(catalog, hub, join):
    lines = [codec.decode(line) for line in catalog.read_bytes().splitlines()]
    expected = {(line["type"], line["id"]): line["data"] for line in lines}
    a, b = join("a"), join("b")
    a.call("records", "import", catalog)
    a.start()
    b.start()

    settle(hub, a, b)
    assert b.records() == expected
    assert b.counts(Queue.INBOX) == {"done": len(expected)}
    assert a.counts(Queue.INBOX) == {}

    edited, deleted = list(expected)[:2]
    expected[edited] |= {"Наименование": "Изменено в B", "Цена": Decimal("0.10")}
    del expected[deleted]
    b.save((*edited, expected[edited]), (*deleted, None))
    settle(hub, a, b)
    assert a.records() == expected
    assert a.counts(Queue.INBOX) == {"done": 2}

    before = exported(b)
    taken = b.counts(Queue.INBOX)
    post_again(a)
    a.save(*((*ref, data) for ref, data in expected.items()))
    settle(hub, a, b)
    assert exported(a) == exported(b) == before
    assert b.counts(Queue.INBOX) == taken
    a.stop()
    b.stop()


def post_again(real):
    """Every envelope that the node ever sent, as after lost replies."""
    node = real.node
    messages = node.store.queues.read(range(10_000))
    bodies = [each.body for each in messages if each.body and parse(each.body).source == real.name]
    assert len(bodies) == real.counts(Queue.OUTBOX)["done"]
    with closing(
        open_channel("main", node.settings.channels["main"], node.home, node.secrets)
    ) as channel:
        for body in bodies:
            while channel.send([Outgoing("", "", body)]) != [None]:
                pass


def test_three_nodes_that_edit_the_same_objects_under_different_ids_end_up_equal(hub, join):
    types = {"Partners": {"natural_key": ["ИНН"]}}
    nodes = [join(name, types=types) for name in "abc"]
    tax_numbers = [f"77{number:08}" for number in range(20)]
    chance = random.Random(2)

    def ids_of(node):
        return {data["ИНН"]: id for (type, id), data in node.records().items() if "ИНН" in data}

    def view(node):
        """The node's objects, with nothing in them that is an id."""
        records = node.records()
        partners = sorted((data["ИНН"], data["Имя"]) for data in records.values() if "ИНН" in data)
        orders = sorted(
            (data["Номер"], records["Partners", data["Партнёр"]["$id"]]["ИНН"])
            for data in records.values()
            if "Номер" in data
        )
        return partners, orders

    for node in nodes:  # the same ids everywhere, but for other partners
        for id, tax_number in enumerate(chance.sample(tax_numbers, len(tax_numbers))):
            order = {"Номер": f"{node.name}{tax_number}", "Партнёр": reference("Partners", str(id))}
            partner = {"ИНН": tax_number, "Имя": f"from {node.name}"}
            node.save(("Orders", id, order), ("Partners", id, partner))
    for node in nodes:
        node.start()
    settle(hub, *nodes)
    for turn in range(3):
        for node in nodes:
            for tax_number, id in chance.sample(sorted(ids_of(node).items()), 10):
                node.save(("Partners", id, {"ИНН": tax_number, "Имя": f"{node.name} {turn}"}))
    settle(hub, *nodes)

    partners, orders = view(nodes[0])
    assert view(nodes[1]) == view(nodes[2]) == (partners, orders)
    assert [tax_number for tax_number, _ in partners] == tax_numbers
    assert orders == [(f"{name}{number}", number) for name in "abc" for number in tax_numbers]
