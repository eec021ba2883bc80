"""kcat stands for other people's programs."""

import shutil
import subprocess

import pytest

from operator_app.core import codec
from tests.support.channels import outgoing
from tests.support.kafka import ONE_AT_A_TIME

pytestmark = [ONE_AT_A_TIME, pytest.mark.skipif(not shutil.which("kcat"), reason="needs kcat")]


@pytest.fixture
def topic(real_broker):
    return real_broker.topic(partitions=1)


@pytest.fixture
def kcat(broker, topic):
    def run(*arguments, input=b""):
        command = ["kcat", "-b", broker.address, "-t", topic, *arguments]
        return subprocess.run(command, input=input, capture_output=True, check=True).stdout

    return run


def test_kcat_reads_what_we_send(kcat, channel, topic):
    message = outgoing("7", {"Имя": "Ёлка"})
    channel(topic).send([message])
    channel(topic, format="raw").send([message, outgoing("7", deleted=True)])

    records = [codec.decode(line) for line in kcat("-C", "-e", "-J").splitlines()]

    assert [(record["key"], record["payload"]) for record in records] == [
        ("Goods/7", message.body.decode()),
        ("Goods/7", '{"Имя":"Ёлка"}'),
        ("Goods/7", None),
    ]


def test_we_read_what_kcat_sends(kcat, reader, topic):
    kcat("-P", "-K:", "-Z", "-z", "gzip", "-H", "flag", input='7:{"Имя":"Ёлка"}\n7:\n'.encode())
    reading = reader(topic, value_serde="json")
    reading.session()

    records = [reading.channel.record(each.body, each.meta) for each in reading.deliveries]

    assert [(r.key, r.value, r.tombstone, r.headers) for r in records] == [
        ("7", {"Имя": "Ёлка"}, False, [("flag", None)]),
        ("7", None, True, [("flag", None)]),
    ]


def test_a_header_whose_name_is_no_text_does_not_stop_the_partition(kcat, reader, topic):
    kcat("-P", "-H", "имя=1".encode("cp1251"), input=b"value\n" * 100)
    reading = reader(topic)

    assert reading.session() == [b"value"] * 100
    assert reading.warnings() == [("kafka_headers_unreadable", None)]
