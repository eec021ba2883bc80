"""Kafka in the window: set-up, positions, skipping ahead and reading again."""

import pytest
from PySide6.QtCore import QDateTime
from PySide6.QtWidgets import QTableView

from operator_app.operations import settings
from tests.support.kafka import ONE_AT_A_TIME, broker, real_broker
from tests.support.windows import cells
from tests.support.wire import closed_port

__all__ = ["broker", "real_broker"]
pytestmark = ONE_AT_A_TIME


@pytest.fixture
def topic(broker, user):
    topic = broker.topic()
    broker.put(topic, *[b"{}"] * 30)
    broker.put(topic, *[b"{}"] * 5, partition=2)
    settings.update(user.node, {"channels": broker.channel(topic, format="raw")})
    return topic


def positions(user):
    return [row[3] for row in cells(user.page.table)]


def skip_to_the_end(user):
    user.go("kafka")
    user.click("Skip ahead…")
    user.click("Skip ahead")
    user.sees("Everything is read")


def test_each_partition_is_shown_with_position_end_and_lag(user, topic):
    page = user.go("kafka", "events")

    user.sees("35 messages are still to be read")
    assert cells(page.table)[2] == [topic, "2", "0", "0", "5", "5"]
    user.screenshot("kafka")


def test_skipping_in_the_selected_partition_says_first_what_is_skipped(user, topic):
    user.go("kafka").table.choose((topic, 0))
    user.click("Skip ahead…")
    user.fill("Skip to", "An offset")
    user.fill("Offset", "31")
    user.sees("has offsets from 0 to 30, not 31")
    user.screenshot("kafka-skip-refused")
    user.fill("Offset", "12")
    user.sees("Messages skipped: up to 12.")
    user.screenshot("kafka-skip")

    user.click("Skip ahead")

    user.until(lambda: positions(user) == ["12", "0", "0", "0"])


def test_reading_again_says_whether_anything_is_applied_twice(user, topic):
    skip_to_the_end(user)

    user.click("Read again…")
    user.sees("Messages read again: up to 35. None is applied twice")
    user.click("Also apply the messages that were applied before")
    user.sees("Messages applied again: up to 35.")
    user.screenshot("kafka-apply-again")
    user.click("Read again")

    user.until(lambda: positions(user) == ["0"] * 4)


def test_reading_again_from_a_time_moves_only_the_partitions_with_later_records(
    real_broker, user, topic
):
    later = QDateTime.currentDateTime().addSecs(600)
    real_broker.put(topic, b"{}", partition=2, timestamp=later.toMSecsSinceEpoch())
    skip_to_the_end(user)
    user.click("Read again…")
    user.fill("Read from", "A time")

    user.field("Time").setDateTime(later.addSecs(-60))

    user.sees("Messages read again: up to 1.")
    assert cells(user.dialog.findChild(QTableView)) == [[topic, "2", "6", "5", "1"]]
    user.screenshot("kafka-time")


def test_a_channel_that_is_down_says_why_and_leaves_the_others_within_reach(user, topic):
    away = {"kind": "kafka", "brokers": f"127.0.0.1:{closed_port()}", "topic": "any"}
    settings.update(user.node, {"channels": {"away": away}})

    user.go("kafka", "away")
    user.sees("Kafka does not answer")
    user.screenshot("kafka-down")
    user.fill("Channel", "events")

    user.sees("35 messages are still to be read")


def test_a_channel_is_set_up_and_tested_with_tls_and_a_password(real_broker, user):
    variable, topic = real_broker.variable, real_broker.topic()
    table = {"brokers": variable("TLS"), "tls": True, "ca_file": variable("CA")}
    settings.update(user.node, {"channels": real_broker.channel(topic, **table)})
    user.go("settings", ("channels", "events"))
    user.fill("Sign in with SASL", "SCRAM-SHA-512")
    user.fill("User", "operator")

    user.fill("Password", "not the password")
    user.click("Test connection")
    user.sees("Kafka did not let “operator” sign in")
    user.screenshot("kafka-settings")
    user.fill("Password", variable("PASSWORD"))
    user.click("Test connection")
    user.sees("The connection works")
    user.click("Save")
    user.click("Keep in memory")
    user.until(lambda: user.node.settings.channels["events"].user == "operator")
    user.settle()
    user.click("Show partitions")

    user.sees("Everything is read")


def test_without_a_kafka_channel_the_page_says_so(user):
    user.go("kafka")

    user.sees("No channel reads from Kafka")
