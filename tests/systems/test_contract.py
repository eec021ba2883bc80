"""What the exchange may expect of every local system."""

from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from operator_app.core import codec
from operator_app.core.system import Job, Write
from tests.support.shop import new_id, pull, read, ref, save, saving, write

with_users = pytest.mark.parametrize("subject", ["sqlite", "postgres", "1c"], indirect=True)


def create(subject, name, **more):
    return save(subject.system, subject.item, new_id(), {subject.name: name, **more})


def named(subject, name):
    return subject.system.find(subject.item, {subject.name: name})


def test_a_system_that_is_set_up_passes_its_check(subject):
    assert subject.system.check() is None
    assert subject.system.exchanges(subject.item)


def test_a_new_object_keeps_an_id_that_the_system_accepts(subject):
    id = new_id()
    assert subject.system.accepts_id(subject.item, id)

    assert save(subject.system, subject.item, id, {subject.name: "Чай"}) == id

    assert list(subject.system.ids(subject.item)) == [id]


@pytest.mark.parametrize("absent", [new_id(), "not an id'; --"], ids=["uuid", "text"])
def test_only_what_was_written_exists_and_can_be_read(subject, absent):
    item = subject.item, create(subject, "Чай")
    asked = [item, (subject.item, absent), (subject.document, item[1])]

    assert subject.system.existing(asked) == {item}
    assert list(subject.system.read(asked)) == [item]


@pytest.mark.parametrize(
    "number", ["0", "-1719.50", "0.000001", "9" * 38, "12345678901234567890123456.789012345670"]
)
def test_a_number_keeps_every_digit(subject, number):
    id = create(subject, "Чай", **{subject.number: Decimal(number)})
    assert codec.encode_text(read(subject.system, subject.item, id)[subject.number]) == number


@pytest.mark.parametrize("text", ['Д\'Артаньян "и" <Ко> & 100% + ?#\\', "' OR ''='", "😀\tb"])
def test_text_stays_text(subject, text):
    create(subject, "another")
    id = create(subject, text)

    assert read(subject.system, subject.item, id)[subject.name] == text
    assert named(subject, text) == [id]


def test_a_write_reports_the_very_bytes_that_a_read_gives(subject):
    data = {subject.name: "Чай", subject.number: Decimal("1.50")}

    [done] = write(subject.system, saving(subject.item, new_id(), data))

    [written] = done.written
    item = subject.item, written.id
    assert subject.system.read([item]) == {item: written.content}


def test_an_update_changes_the_object_and_makes_no_second_one(subject):
    id = create(subject, "Чай")

    assert save(subject.system, subject.item, id, {subject.name: "Кофе"}, new=False) == id

    assert (named(subject, "Чай"), named(subject, "Кофе")) == ([], [id])
    assert list(subject.system.ids(subject.item)) == [id]


def test_a_creation_that_is_repeated_makes_no_second_object(subject):
    id = create(subject, "Чай")
    again = Write(subject.item, id, codec.encode({subject.name: "Чай"}), new=True, repeated=True)

    [done] = write(subject.system, Job(new_id(), [again]))

    assert done.written[0].id == id
    assert named(subject, "Чай") == [id]


def test_a_deleted_object_is_not_found_until_it_is_saved_again(subject):
    id = create(subject, "Чай")
    content = subject.system.read([(subject.item, id)])[subject.item, id]

    for _ in range(2):
        save(subject.system, subject.item, id, None, new=False)
        assert named(subject, "Чай") == []

    save(subject.system, subject.item, id, codec.decode(content), new=False)
    assert named(subject, "Чай") == [id]


def test_deleting_what_never_was_is_no_problem(subject):
    save(subject.system, subject.item, new_id(), None, new=False)
    assert list(subject.system.ids(subject.item)) == []


def test_a_document_keeps_its_references_and_its_lines_in_order(subject):
    system = subject.system
    referred = ref(subject.referred, save(system, subject.referred, new_id(), {subject.name: "Я"}))
    lines = [
        {subject.line_item: ref(subject.item, create(subject, name)), subject.line_number: number}
        for name, number in (("b", 3), ("c", Decimal("0.125")), ("a", 2))
    ]

    def stored():
        document = read(system, subject.document, id)
        return document[subject.reference], [
            {field: line[field] for field in lines[0]} for line in document[subject.lines]
        ]

    document = {subject.reference: referred, subject.lines: lines}
    id = save(system, subject.document, new_id(), document)
    assert stored() == (referred, lines)

    save(system, subject.document, id, document | {subject.lines: lines[:0:-1]}, new=False)
    assert stored() == (referred, lines[:0:-1])


def test_find_needs_every_field_to_match_and_gives_every_match(subject):
    first = create(subject, "Чай", **{subject.number: 5})
    second = create(subject, "Кофе", **{subject.number: 5})

    def find(fields):
        return sorted(subject.system.find(subject.item, fields))

    assert find({subject.number: 5}) == sorted([first, second])
    assert find({subject.number: 5, subject.name: "Кофе"}) == [second]
    assert find({subject.number: 6, subject.name: "Кофе"}) == []


def test_many_keys_are_found_as_each_would_be(subject):
    first = create(subject, "Чай", **{subject.number: 5})
    second = create(subject, "Кофе", **{subject.number: Decimal("0.1")})
    keys = [{subject.name: "Кофе"}, {subject.number: 5}, {subject.name: "Какао"}]

    found = subject.system.find_many(subject.item, [*keys, {subject.number: Decimal("0.10")}])

    assert found == [[second], [first], [], [second]]


def test_find_matches_a_reference(subject):
    system = subject.system
    referred = [
        ref(subject.referred, save(system, subject.referred, new_id(), {subject.name: name}))
        for name in "ab"
    ]
    ids = [save(system, subject.document, new_id(), {subject.reference: r}) for r in referred]

    assert system.find(subject.document, {subject.reference: referred[1]}) == [ids[1]]


def test_jobs_take_effect_in_order_and_each_has_its_outcome(subject):
    first, second = new_id(), new_id()
    both = saving(subject.item, first, {subject.name: "a"})
    both.writes += saving(subject.item, second, {subject.name: "b"}).writes
    rename = saving(subject.item, first, {subject.name: "c"}, new=False)

    outcomes = write(subject.system, both, Job(new_id(), []), rename)

    ids = [[written.id for written in done.written] for done in outcomes]
    assert ids == [[first, second], [], [first]]
    assert read(subject.system, subject.item, first)[subject.name] == "c"


def test_applied_names_the_jobs_that_took_effect_exactly_where_keys_are_recorded(subject):
    job = saving(subject.item, new_id(), {subject.name: "Чай"})
    write(subject.system, job)

    with subject.system.session() as session:
        applied = session.applied([job.key, "never"])

    recorded = {job.key: [(subject.item, job.writes[0].id)]}
    assert applied == (recorded if subject.system.is_transactional else {})


def test_threads_share_one_system(subject):
    with ThreadPoolExecutor(4) as pool:
        ids = list(pool.map(lambda number: create(subject, f"item {number}"), range(24)))

    assert sorted(subject.system.ids(subject.item)) == sorted(ids)


@with_users
def test_a_users_change_comes_again_until_it_is_confirmed(subject):
    id = new_id()
    subject.user_saves(id, "Чай")

    unconfirmed = [change.id for pulled in subject.system.pull({}) for change in pulled.changes]

    positions = {}
    assert unconfirmed == [id]
    assert pull(subject.system, positions) == [(subject.item, id, False)]
    assert pull(subject.system, positions) == []


@with_users
def test_an_edit_made_before_the_confirmation_is_not_lost(subject):
    id, positions = new_id(), {}
    subject.user_saves(id, "Чай")

    for pulled in subject.system.pull({}):
        positions |= pulled.positions
        if pulled.receipt is not None:
            subject.user_saves(id, "Кофе")
            subject.system.confirm(pulled.receipt)
            break

    assert pull(subject.system, positions) == [(subject.item, id, False)]


@with_users
def test_a_users_deletion_comes_through(subject):
    id, positions = new_id(), {}
    subject.user_saves(id, "Чай")
    pull(subject.system, positions)

    subject.user_removes(id)

    assert pull(subject.system, positions) == [(subject.item, id, True)]


def test_our_own_write_is_not_reported_or_is_recognisable(subject):
    data = {subject.name: "Чай", subject.number: Decimal("1.50")}
    [done] = write(subject.system, saving(subject.item, new_id(), data))

    reported = [change.content for pulled in subject.system.pull({}) for change in pulled.changes]

    assert reported in ([], [done.written[0].content])
