"""Taking a losing version where the local system is a database or a 1C base."""

from contextlib import contextmanager

import pytest

from operator_app.core import codec
from operator_app.core.filters import ObjectName
from operator_app.exchange.outbound.pulling import PullWorker
from operator_app.operations import objects
from tests.support.console import exchange
from tests.support.onec import onec  # noqa: F401
from tests.support.shop import new_id, open_shop

ID = new_id()


@pytest.fixture
def in_sqlite(request, make_node):
    """The node, its type of item, that type's field for a name, and how its user renames ID."""
    with contextmanager(open_shop)("sqlite", request) as shop:
        shop.add_triggers()
        yield (
            make_node("base", system=shop.settings()),
            "Product",
            "Name",
            lambda name: shop.run(f"UPDATE products SET name = '{name}'"),
        )


@pytest.fixture
def in_1c(request, make_node):
    base, item = request.getfixturevalue("onec"), "Catalog.Номенклатура"
    return (
        make_node("base", system=base.settings(types=[item])),
        item,
        "Description",
        lambda name: base.edit("Catalog_Номенклатура", ID, Description=name),
    )


@pytest.mark.parametrize("system", ["in_sqlite", "in_1c"])
@pytest.mark.parametrize("loser", ["inbox", "outbox"])
def test_a_taken_version_is_written_to_the_system_and_sent_on(request, make_node, system, loser):
    base, type, field, rename = request.getfixturevalue(system)
    other = make_node("other")

    def pull():
        while PullWorker(base.runtime, 1).step() == 0:
            pass

    def settle():
        for _ in range(2):  # the second time brings any echo
            exchange(base, other)
            pull()
        (content,) = base.runtime.system().read([(type, ID)]).values()
        return codec.decode(content)[field], other.records()[type, ID][field]

    def edit_here(name):
        rename(name)
        pull()

    def edit_there(name):
        other.save(type, ID, {field: name})

    edit_there("first")
    assert settle() == ("first", "first")
    edits = (edit_there, edit_here) if loser == "inbox" else (edit_here, edit_there)
    for edit, name in zip(edits, ("lost", "won"), strict=True):
        base.clock.advance(1)
        edit(name)
    assert settle() == ("won", "won")

    chapters = objects.story(base.node, ObjectName(type, ID)).chapters
    lost = [each.row for each in chapters if each.can_be_taken][-1]
    assert lost.queue == loser
    assert f'+  "{field}": "lost"' in objects.compare(base.node, lost.id)
    objects.take(base.node, lost.id)
    assert settle() == ("lost", "lost")
    assert base.take_outbox() == []
