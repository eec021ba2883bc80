"""Commands from start to exit, in a home of a usual size and in one ten times as large."""

from functools import partial
from subprocess import DEVNULL

from operator_app.core import codec
from tests.benchmarks.figures import Figure, seconds
from tests.benchmarks.homes import empty_node, new_id, product
from tests.support.stepped import NOWHERE, envelope

USUAL = 10_000


def times_in_a_home_of(count):
    """So many records, and as many inbox messages, of which a tenth fail."""
    with empty_node(channels={"main": {"kind": "hub", "url": NOWHERE}}) as node:
        node.call("channels", "pause", "main")
        ids = [new_id() for _ in range(count)]
        records, links, backup = (node.path / name for name in ("r.jsonl", "ids.csv", "backup"))
        lines = (codec.encode({"type": "Own", "id": id, "data": product()}) for id in ids)
        records.write_bytes(b"\n".join(lines))
        rows = (f"crm,Own,{number},Own,{id}\n" for number, id in enumerate(ids))
        links.write_text("node,remote_type,remote_id,local_type,local_id\n" + "".join(rows))
        node.receive_all(envelope(id, product() if n % 10 else []) for n, id in enumerate(ids))
        calls = [
            ("records import", records),
            ("run --until-idle",),
            ("records export",),
            ("ids import", links),
            ("ids export",),
            ("status",),
            ("errors list",),
            ("messages list",),
            ("messages list --json",),
            ("messages list --search", ids[count // 2]),
            ("messages show", count // 2),
            ("messages retry",),
            ("objects send Own --all",),
            ("journal",),
            ("backup", backup),
            ("doctor",),
        ]
        return {call[0]: seconds(partial(run, node, *call)) for call in calls}


def run(node, words, *arguments):
    assert node.spawn(*words.split(), *arguments, stdout=DEVNULL, stderr=DEVNULL).wait() <= 1, words


def measure(scale):
    count = int(USUAL * scale)
    usual, large = times_in_a_home_of(count), times_in_a_home_of(10 * count)
    for words in usual:
        work = f"`{words}`, {10 * count:,} objects"
        yield Figure(work, large[words], "s", f"{count:,}", usual[words], less_is_better=True)
