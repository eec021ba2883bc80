"""What the exchange relies on in every kind of channel."""

from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from operator_app.core import codec
from operator_app.core.channel import UNTRIED
from operator_app.core.problems import Kind, Problem, Trouble
from tests.support.channels import Reader, outgoing
from tests.support.kafka import ONE_AT_A_TIME
from tests.support.waiting import until

TRANSPORTS = ["bundled_link", "foreign_link", pytest.param("kafka_link", marks=ONE_AT_A_TIME)]


@pytest.fixture(params=TRANSPORTS)
def link(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def sender(link, keep):
    return keep(link.sender())


@pytest.fixture
def reader(link, keep):
    return keep(Reader(link.recipient()))


def number_of(envelope):
    return codec.decode(envelope.data)["number"]


def test_what_is_sent_arrives_with_every_digit_and_letter(sender, reader):
    data = {"Цена": Decimal("12345678901234567890.10"), "Имя": "Ёлка 🎄", "Текст": "я" * 200_000}
    message = outgoing("ключ", data, version="17", deleted=True)

    sender.check()
    assert sender.send([message]) == [None]

    (envelope,) = reader.envelopes(1)
    assert bytes(envelope.data) == codec.encode(data)
    assert (envelope.id, envelope.source) == (codec.decode(message.body)["id"], "a")
    assert (envelope.key, envelope.version, envelope.is_deletion) == (message.key, "17", True)


def test_order_holds_per_key_when_threads_send_at_once(sender, reader):
    def send(key):
        return sender.send([outgoing(key, {"number": number}) for number in range(25)])

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(send, "wxyz")) == [[None] * 25] * 4

    envelopes = reader.envelopes(100)
    for key in "wxyz":
        assert [number_of(each) for each in envelopes if each.subject == key] == list(range(25))


def test_what_was_not_committed_comes_again_after_a_restart(link, sender, keep):
    sender.send([outgoing(data={"number": 1})])
    first = Reader(link.recipient())
    first.take(1, commit=False)
    first.close()

    again = keep(Reader(link.recipient(), first.positions))

    assert [number_of(each) for each in again.envelopes(1)] == [1]


def test_what_was_committed_does_not_come_again_after_a_restart(link, sender, keep):
    sender.send([outgoing(data={"number": 1})])
    first = Reader(link.recipient())
    first.take(1)
    first.close()
    sender.send([outgoing(data={"number": 2})])

    again = keep(Reader(link.recipient(), first.positions))

    assert [number_of(each) for each in again.envelopes(1)] == [2]


def test_a_channel_with_nothing_more_says_that_it_is_drained(sender, reader):
    sender.send([outgoing()])
    reader.take(1)

    def is_drained():
        received = reader.receiver.receive(reader.positions, wait=False)
        assert not received.deliveries
        return received.drained

    until(is_drained)


def test_a_long_poll_brings_what_is_sent_meanwhile(sender, reader):
    with ThreadPoolExecutor() as pool:
        poll = pool.submit(until, lambda: reader.receiver.receive({}, wait=True).deliveries)
        sender.send([outgoing()])

        assert len(poll.result(20)) == 1


def test_interrupt_ends_a_long_poll_and_still_lets_the_batch_be_acknowledged(sender, reader):
    sender.send([outgoing()])
    batch = until(lambda: (got := reader.receiver.receive({}, wait=True)).deliveries and got)

    reader.receiver.interrupt()
    if batch.receipt is not None:
        reader.receiver.ack(batch.receipt)

    with ThreadPoolExecutor() as pool:
        poll = pool.submit(reader.receiver.receive, batch.positions, wait=True)
        assert poll.result(5).deliveries == []


def test_no_connection_is_an_outage_and_never_no_data(link, keep):
    reader = keep(Reader(link.unreachable()))

    first, second = reader.channel.send([outgoing(), outgoing()])
    assert isinstance(first, Problem)
    assert (first.kind, second) == (Kind.OUTAGE, UNTRIED)
    for call in (reader.channel.check, lambda: reader.take(1)):
        with pytest.raises(Trouble) as caught:
            call()
        assert caught.value.problem.kind is Kind.OUTAGE
