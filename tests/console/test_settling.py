"""The operator sees conflicts, and settles them."""

import random
from contextlib import contextmanager

import pytest
from click.testing import CliRunner

from operator_app.cli import _root
from operator_app.core import codec
from operator_app.core.filters import ObjectName
from operator_app.core.naming import value_as_text
from operator_app.core.problems import Trouble
from operator_app.core.system import Change
from operator_app.exchange.inbound.worker import InboxWorker
from operator_app.exchange.outbound.publishing import ChangeWorker
from operator_app.exchange.outbound.pulling import PullWorker
from operator_app.exchange.outbound.registering import record_content, save_records
from operator_app.operations import conflicts, objects, status, types
from operator_app.operations.conflicts import Selection
from tests.support.onec import onec  # noqa: F401
from tests.support.postgres import postgres_url  # noqa: F401
from tests.support.shop import new_id, open_shop
from tests.support.stepped import exchange, reference

ID = new_id()
TEA = ("Item", "tea")
ALL = Selection()


def shown(node):
    return [*conflicts.listing(node.node)]


def values(conflict):
    return {side.node: (side.value, side.in_force) for side in conflict.sides}


def edit(node, ref=TEA, **fields):
    node.clock.advance(1)
    node.save(*ref, node.records()[ref] | fields)


@pytest.fixture
def pair(make_node):
    a, b = make_node("a"), make_node("b")
    a.save(*TEA, {"name": "Чай", "price": 1, "note": ""})
    exchange(a, b)
    return a, b


@pytest.fixture
def rivals(pair):
    """Both have edited the price; b's is in force."""
    edit(pair[0], price=2)
    edit(pair[1], price=3)
    exchange(*pair)
    return pair


class Outside:
    """A node with a system, whose user can set the name of the object ID."""

    def __init__(self, node, type, field, rename, create):
        self.node, self.type, self.field = node, type, field
        self._rename, self._create = rename, create

    def create(self, name):
        self._create(name)
        self.pull()

    def rename(self, name):
        self.node.clock.advance(1)
        self._rename(name)
        self.pull()

    def pull(self):
        while (
            not self.node.runtime.system().in_home and PullWorker(self.node.runtime, 1).step() == 0
        ):
            pass

    def exchange_with(self, other):
        for _ in range(2):  # the second time brings any echo
            exchange(self.node, other)
            self.pull()

    def names_after_exchange(self, other):
        self.exchange_with(other)
        ref = (self.type, ID)
        content = self.node.runtime.system().read([ref])[ref]
        return codec.decode(content)[self.field], other.records()[ref][self.field]


@pytest.fixture(params=["records", "sqlite", "postgres", "1c"])
def outside(request, make_node):
    if request.param == "records":
        node = make_node("base")

        def save(name):
            node.save("Product", ID, {"Name": name})

        yield Outside(node, "Product", "Name", save, save)
    elif request.param == "1c":
        base, item = request.getfixturevalue("onec"), "Catalog.Номенклатура"
        yield Outside(
            make_node("base", system=base.settings(types=[item])),
            *(item, "Description"),
            lambda name: base.edit("Catalog_Номенклатура", ID, Description=name),
            lambda name: base.edit("Catalog_Номенклатура", ID, Description=name),
        )
    else:
        with contextmanager(open_shop)(request.param, request) as shop:
            shop.add_triggers()
            yield Outside(
                make_node("base", system=shop.settings()),
                *("Product", "Name"),
                lambda name: shop.run(f"UPDATE products SET name = '{name}'"),
                lambda name: shop.run(f"INSERT INTO products (id, name) VALUES ('{ID}', '{name}')"),
            )


@pytest.mark.parametrize("side", ["base", "other"])
@pytest.mark.parametrize("kind", ["both_edited", "first_meeting", "endless_replies"])
def test_either_sides_value_can_be_put_in_force_everywhere(make_node, outside, kind, side):
    base, other, field = outside.node, make_node("other"), outside.field

    def name_at_other(name):
        other.clock.advance(1)
        other.save(outside.type, ID, other.records().get((outside.type, ID), {}) | {field: name})

    if kind == "first_meeting":
        outside.create("base")
    else:
        outside.create("first")
        assert outside.names_after_exchange(other) == ("first", "first")
        if kind == "endless_replies":
            for node in (base, other):
                node.configure(types={outside.type: {"owns": [field]}})
        outside.rename("base")
    name_at_other("other")
    outside.names_after_exchange(other)

    (conflict,) = shown(base)
    assert (conflict.kind, conflict.field) == (kind, field)
    assert {node: value for node, (value, _) in values(conflict).items()} == {
        "base": "base",
        "other": "other",
    }
    if kind == "endless_replies":
        other.configure(types={outside.type: {"owns": []}})
    assert conflicts.take(base.node, ALL, side).count == 1
    assert outside.names_after_exchange(other) == (side, side)
    assert shown(base) == shown(other) == []
    assert set(base.states()) <= {"done", "superseded"}
    assert base.take_outbox() == other.take_outbox() == []


def test_a_conflict_shows_names_and_the_value_in_force(pair):
    a, b = pair
    a.save("Part", "p", {"Description": "Улун"})
    exchange(a, b)
    edit(a, lines=[{"part": reference("Part", "p"), "count": 2, "vat": 20}, {"count": 1}])
    edit(b, lines=[{"part": None, "count": 5}])
    exchange(a, b)
    (conflict,) = shown(a)
    assert (conflict.name, conflict.object, conflict.edited_since) == ("Чай", "tea", False)
    assert [(side.node, value_as_text(side.value), side.in_force) for side in conflict.sides] == [
        ("a", "part: Улун, count: 2\ncount: 1", False),
        ("b", "count: 5", True),
    ]


def test_keeping_what_is_in_force_changes_and_sends_nothing(rivals):
    a, b = rivals
    assert conflicts.keep(a.node, ALL).count == 1
    assert (shown(a), a.take_outbox(), a.records()[TEA]["price"]) == ([], [], 3)
    assert len(shown(b)) == 1


def test_a_settlement_touches_only_its_field(rivals):
    a, b = rivals
    edit(b, note="new")
    conflicts.take(a.node, ALL, "a")
    exchange(a, b)
    assert a.records() == b.records() == {TEA: {"name": "Чай", "price": 2, "note": "new"}}
    assert shown(a) == shown(b) == []


@pytest.mark.parametrize("editor", [0, 1])
def test_a_choice_that_meets_a_later_edit_is_asked_again(rivals, editor):
    a, b = rivals
    edit(rivals[editor], price=4)
    if editor:
        exchange(a, b)
        assert shown(a)[0].edited_since and not any(side.in_force for side in shown(a)[0].sides)
    conflicts.take(a.node, ALL, "a")
    a.inbox_worker.step()
    exchange(a, b)
    (again,) = shown(a)
    assert again.kind == "edited_since"
    assert [(side.value, side.in_force) for side in again.sides] == [(4, True), (2, False)]
    assert a.records()[TEA]["price"] == b.records()[TEA]["price"] == 4

    conflicts.take(a.node, ALL, "a")
    exchange(a, b)
    assert a.records()[TEA]["price"] == b.records()[TEA]["price"] == 2
    assert shown(a) == shown(b) == []


def test_a_choice_that_crosses_an_edit_on_its_way_is_a_new_conflict(rivals):
    a, b = rivals
    edit(b, price=4)
    b.clock.advance(1)
    conflicts.take(a.node, ALL, "a")
    exchange(a, b)
    assert a.records() == b.records()
    for node in rivals:
        assert [values(each) for each in shown(node)] == [{"a": (2, True), "b": (4, False)}]


@pytest.mark.parametrize("side", "ab")
@pytest.mark.parametrize("chooser", [0, 1])
@pytest.mark.parametrize("deletion_is_later", [True, False])
def test_a_deletion_against_an_edit_can_go_either_way(pair, deletion_is_later, chooser, side):
    a, b = pair
    steps = [lambda: edit(b, price=5), lambda: (a.clock.advance(1), a.save(*TEA, None))]
    for step in steps if deletion_is_later else reversed(steps):
        step()
    exchange(a, b)
    assert [each.name for each in shown(pair[chooser])] == ["Чай"]
    conflicts.take(pair[chooser].node, ALL, side)
    exchange(a, b)
    edited = {TEA: {"name": "Чай", "price": 5, "note": ""}}
    assert a.records() == b.records() == ({} if side == "a" else edited)
    assert shown(a) == shown(b) == []


def test_a_settlement_does_not_bring_back_an_object_deleted_since(rivals):
    a, b = rivals
    b.save(*TEA, None)
    exchange(a, b)
    conflicts.take(a.node, ALL, "a")
    exchange(a, b)
    assert a.records() == b.records() == {}


def test_a_first_meeting_ends_in_both_homes_when_a_user_makes_the_values_equal(make_node):
    a, b = (make_node(name) for name in "ab")
    for node in (a, b):
        node.save("Item", ID, {"name": node.name})
    exchange(a, b)
    assert len(shown(a)) == len(shown(b)) == 1
    edit(a, ("Item", ID), name="b")
    exchange(a, b)
    assert shown(a) == shown(b) == []


class OneHome:
    """The nodes "erp" and "site", which has names of its own for the type and the price."""

    def __init__(self, make_node):
        renamed = {"Good": {"remote_name": "Item", "rename": {"cost": "price"}}}
        self.erp = make_node("erp", nodes={"site": {"types": renamed}})
        self.erp.configure(channels={"main": {"direction": "receive"}})
        self.node, self._site = self.erp.node, self.erp.runtime.of_node("site")
        runtimes = (self.erp.runtime, self._site)
        self._workers = [kind(it, "1") for kind in (ChangeWorker, InboxWorker) for it in runtimes]

    def edit(self, erp_price, site_price=None):
        self.erp.save("Item", ID, {"price": erp_price})
        self.erp.clock.advance(1)
        if site_price:
            change = Change("Good", ID, content=record_content({"cost": site_price}))
            save_records(self._site.store, self.node.engine, [change])
        return self.prices()

    def prices(self):
        self.erp.runtime.refresh()
        self._site.refresh()
        while any([worker.step() == 0 for worker in self._workers]):  # noqa: C419 - each in turn
            pass
        ((_, _, json),) = self._site.store.records.all()
        return self.erp.records()["Item", ID]["price"], codec.decode(json)["cost"]


@pytest.mark.parametrize("side", ["erp", "site"])
@pytest.mark.parametrize("kind", ["both_edited", "first_meeting", "endless_replies"])
def test_in_one_home_a_side_can_be_made_to_win_always(make_node, kind, side):
    home = OneHome(make_node)
    if kind != "first_meeting":
        home.edit(1)
    if kind == "endless_replies":
        site = {"types": {"Good": {"owns": ["cost"]}}}
        home.erp.configure(types={"Item": {"owns": ["price"]}}, nodes={"site": site})
        home.prices()
    assert home.edit(2, 3) == ((3, 3) if kind == "both_edited" else (2, 3))
    (group,) = conflicts.groups(home.node)
    assert ([*group.kinds], group.sides) == ([kind], ["erp", "site"])
    assert group.count == 1
    assert conflicts.make_owner(home.node, [group], side)
    conflicts.take(home.node, group.selection, side)
    assert home.prices() == ((2, 2) if side == "erp" else (3, 3))
    assert home.edit(4, 5) == ((4, 4) if side == "erp" else (5, 5))
    assert shown(home) == []


@pytest.mark.parametrize("side", ["base", "other"])
@pytest.mark.parametrize("deletion_is_later", [True, False])
def test_a_deletion_against_a_systems_edit_can_go_either_way(
    make_node, outside, deletion_is_later, side
):
    base, other, ref = outside.node, make_node("other"), (outside.type, ID)
    outside.create("first")
    outside.names_after_exchange(other)
    if not deletion_is_later:
        base.clock.advance(1)
        other.save(*ref, None)
    outside.rename("edited")
    if deletion_is_later:
        base.clock.advance(1)
        other.save(*ref, None)
    outside.exchange_with(other)
    assert [each.field for each in shown(base)] == ["$exists"]

    conflicts.take(base.node, ALL, side)
    outside.exchange_with(other)
    content = codec.decode(base.runtime.system().read([ref]).get(ref) or b"null")
    is_there = bool(content) and not content.get("DeletionMark")
    assert is_there == (ref in other.records()) == (side == "base")
    assert not is_there or outside.names_after_exchange(other) == ("edited", "edited")
    assert shown(base) == shown(other) == []


@pytest.mark.parametrize("seed", range(15))
def test_nodes_agree_however_edits_and_choices_cross(make_node, seed):
    rng, nodes, in_flight = random.Random(seed), [make_node(name) for name in "abc"], []
    nodes[0].save(*TEA, {"x": 0, "y": 0})
    exchange(*nodes)
    for number in range(1, 80):
        node, move = rng.choice(nodes), rng.random()
        if move < 0.25:
            edit(node, **{rng.choice("xy"): number})
        elif move < 0.5:
            in_flight += [(it, body) for body in node.take_outbox() for it in nodes if it != node]
        elif move < 0.85 and in_flight:
            receiver, body = in_flight.pop(rng.randrange(len(in_flight)))
            receiver.apply(body)
        elif found := shown(node):
            conflict = rng.choice(found)
            conflicts.take(node.node, Selection((conflict.id,)), rng.choice(conflict.sides).node)
    for receiver, body in in_flight:
        receiver.apply(body)
    exchange(*nodes)
    assert nodes[0].records() == nodes[1].records() == nodes[2].records()
    assert {state for node in nodes for state in node.states()} <= {"done", "superseded"}


def test_settling_a_group_spares_what_came_after_it_was_shown(rivals):
    a, b = rivals
    (group,) = conflicts.groups(a.node)
    edit(a, price=5)
    edit(b, price=6)
    exchange(a, b)
    with pytest.raises(Trouble, match="“c” is no side"):
        conflicts.take(a.node, group.selection, "c")
    assert conflicts.keep(a.node, group.selection).count == 1
    assert [values(each) for each in shown(a)] == [{"a": (5, False), "b": (6, True)}]


def test_the_commands_list_and_settle(rivals):
    a, b = rivals

    def call(*arguments, status=0, input=None):
        arguments = ["--home", str(a.store.home.path), "conflicts", *arguments]
        result = CliRunner().invoke(_root, arguments, input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    assert "Чай     both edited  a: 2      *b: 3" in call("list").stdout
    (listed,) = map(codec.decode, call("list", "--json").stdout.splitlines())
    assert (listed["field"], listed["sides"][0]["value"]) == ("price", 2)
    assert "no open conflict 9" in call("settle", "9", "--keep", status=2).stderr
    call("settle", "--all", status=2)
    call("settle", "--all", "--keep", input="n", status=1)
    said = call("settle", "--field", "price", "--take", "b", "--always", "--yes").stderr
    assert "b is not in this home" in said and "Conflicts settled: 1" in said
    exchange(a, b)
    assert shown(b) == [] and call("list", "--json").stdout == ""


def test_lists_and_the_story_mark_an_object_in_conflict(rivals):
    a, _ = rivals
    assert [each.in_conflict for each in objects.listing(a.node, 9)] == [True]
    assert objects.story(a.node, ObjectName(*TEA)).conflicts == shown(a)
    assert [alert.problem.code for alert in status.read(a.node).alerts] == ["conflicts_open"]
    conflicts.keep(a.node, ALL)
    assert [each.in_conflict for each in objects.listing(a.node, 9)] == [False]
    assert status.read(a.node).is_fine


def test_taking_a_losing_version_takes_only_what_lost_and_settles_its_conflict(pair):
    a, b = pair
    edit(a, price=2, name="Улун")
    edit(b, price=3, note="new")
    exchange(a, b)
    *_, lost, won = (it for it in objects.story(a.node, ObjectName(*TEA)).chapters if it.fate)
    assert (lost.fate, lost.fields, won.fate) == ("overwritten", ["price"], "in force")
    changed = [
        line for line in objects.compare(a.node, lost.row.id).splitlines() if line[0] in "+-"
    ]
    assert [line.rstrip(",") for line in changed] == ['-  "price": 3', '+  "price": 2']
    objects.take(a.node, lost.row.id)
    exchange(a, b)
    assert a.records() == b.records() == {TEA: {"name": "Улун", "price": 2, "note": "new"}}
    assert shown(a) == shown(b) == []


def test_an_edit_of_another_field_overwrites_no_version(pair):
    a, b = pair
    edit(a, price=2)
    edit(b, note="new")
    exchange(a, b)
    fates = [each.fate for each in objects.story(a.node, ObjectName(*TEA)).chapters if each.fate]
    assert fates[-2:] == ["in force", "in force"]


def test_a_trial_and_match_tell_of_the_conflicts_to_come(make_node):
    a, b = (make_node(name, types={"Item": {"natural_key": ["inn"]}}) for name in "ab")
    for node in (a, b):
        node.save("Item", node.name, {"inn": "77", "name": node.name})
    a.work()
    a.receive(*b.take_outbox())
    trial = types.try_message(a.node, a.messages()[0].id, a.node.settings)
    assert [(each.field, each.ours_is_kept) for each in trial.conflicts] == [("name", True)]
    assert [match.conflicts for match in types.find_matches(a.node, "Item")] == [["name"]]
    assert shown(a) == []
