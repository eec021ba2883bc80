import time

import pytest
from PySide6.QtCore import QPoint, Qt

from operator_app.core.causes.home import NO_SECRET
from operator_app.core.filters import Filter
from operator_app.core.states import Queue
from operator_app.operations import bulk, errors, status
from operator_app.operations.engine import EngineState, Phase
from operator_app.store.health import Health, Role
from operator_app.ui.theme import Tone
from operator_app.ui.verdict import verdict_on
from operator_app.ui.widgets import Label
from tests.support.stepped import envelope, reference
from tests.support.windows import cells

RUNNING = EngineState(Phase.RUNNING)


@pytest.fixture
def busy(stepped):
    """Three done, two failed and one postponed."""
    stepped.clock.wall = time.time()
    stepped.apply(*(envelope(str(number), {"a": 1}) for number in range(3)), b"{", b"[")
    stepped.apply(envelope("waits", {"owner": reference("Partner", "7")}))
    return stepped


def shown_states(user):
    user.until(lambda: user.shell.place == "messages")
    user.settle()
    return [row[0] for row in user.until(lambda: cells(user.page.table))]


def figure(user, name):
    return user.button(name).findChildren(Label)[0].text()


def test_the_counts_are_live_and_each_leads_to_its_rows(busy, user):
    user.until(lambda: figure(user, "Inbox: Done") == "3")
    busy.apply(envelope("3", {"a": 1}))
    user.until(lambda: figure(user, "Inbox: Done") == "4")
    user.click("Inbox: Failed")
    assert shown_states(user) == ["Failed"] * 2


def test_the_oldest_waiting_message_is_one_click_away(busy, user):
    busy.clock.advance(7260)
    user.click("The oldest message has waited 2 h 1 min")
    assert shown_states(user) == ["Postponed"]


def test_a_bar_of_a_chart_leads_to_the_messages_of_its_minute(busy, user, qtbot):
    user.sees("Received: 3")
    chart = user.field("Failures")
    last_bar = QPoint(chart.width() - 2, chart.height() // 2)
    qtbot.mouseClick(chart, Qt.MouseButton.LeftButton, pos=last_bar)
    assert shown_states(user) == ["Failed"] * 2


def test_the_day_shows_what_the_hour_no_longer_does(busy, user):
    busy.clock.advance(2 * 3600)
    user.shell.refresh()
    user.sees("Received: 0")
    user.click("Day")
    user.sees("Received: 3")


def test_failures_with_a_note_do_not_colour_the_verdict(busy, qapp):
    assert verdict_on(RUNNING, status.read(busy.node)).look.tone is Tone.BAD
    for group in errors.groups(busy.node):
        errors.set_note(busy.node, group.signature, "Their export is being mended")
    verdict = verdict_on(RUNNING, status.read(busy.node))
    assert verdict.look.tone is Tone.GOOD
    assert verdict.text.startswith("2 failed messages are known problems")


def test_each_trouble_is_listed_with_the_way_to_it(busy, user):
    problem = NO_SECRET.problem(name="main", variable="X")
    busy.store.health.put(Health("main", Role.SEND, problem))
    user.sees("Channel “main”: No secret is saved for “main”")
    user.sees("Failed messages: 2")
    user.screenshot("several")
    user.click("Open the settings")
    assert user.field("Address").text() == "http://127.0.0.1:9"


def test_a_home_that_cannot_be_read_says_why_and_is_shown_once_it_can(stepped, window):
    stepped.store.database.run("ALTER TABLE tally RENAME TO hidden")
    user = window(stepped.node)
    user.sees("no such table: tally")
    stepped.store.database.run("ALTER TABLE hidden RENAME TO tally")
    user.sees("The exchange is stopped")


def test_large_counts_are_shown_whole(busy, user):
    for queue in (Queue.INBOX, Queue.OUTBOX):
        busy.store.database.run("REPLACE INTO tally VALUES ('', ?, 12345678)", (queue,))
    label = user.until(lambda: user.button("Inbox: Done").findChildren(Label)[0])
    user.until(lambda: label.text() == "12,345,678" and label.width() >= label.sizeHint().width())
    user.screenshot("large")


def test_the_tray_tells_once_when_trouble_starts_and_once_when_it_ends(stepped, window):
    stepped.configure(alerts={"after": 0})
    user, told = window(stepped.node), []
    user.shell.tray.showMessage = lambda title, text, _: told.append((title, text.splitlines()[0]))
    for step in (lambda: stepped.apply(b"{"), lambda: stepped.apply(b"["), lambda: None):
        step()
        user.shell.refresh()
        user.until(lambda: told and user.shell.pulse.status.failed == len(stepped.messages()))
    bulk.discard(stepped.node, bulk.discardable(stepped.node, Filter()))
    user.until(lambda: len(told) > 1)
    assert told == [
        ("shop: the exchange needs attention", "Failed messages: 1"),
        ("shop: the trouble is over", "Resolved: Failed messages: 1"),
    ]
