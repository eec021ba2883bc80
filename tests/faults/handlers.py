"""The handlers of the fault run. What they write shows every repeat, and every change of order."""

import os
import threading
from pathlib import Path

from operator_app.api import inbound, outbound

HERE = Path(__file__).parent


@outbound("Event.*")
def publish(change, context):
    event = context.read(change)
    context.partitionkey, context.recipient = event["key"], event["to"]
    return event


@inbound("Event.*")
def count(message, context):
    event = message.data
    if trick := event.get("trick"):
        play(trick, HERE / f"trick-{message.subject}", event["times"])
    key = f"{message.source} {event['key']}"
    place = (context.read("Counter", key) or {"count": 0})["count"]
    context.save({"count": place + 1}, "Counter", key)
    places = (context.read("Effect", message.subject) or {"places": []})["places"]
    context.save({"places": [*places, place]}, "Effect", message.subject)


def play(trick, marks, times):
    """Hangs, or kills the interpreter, the first few times."""
    with marks.open("ab", buffering=0) as file:
        if file.tell() >= times:
            return
        file.write(b".")
    if trick == "kill":
        os.abort()
    threading.Event().wait()
