"""Keeps each resource's last webhook, for the operator to pick its list and its id from."""

import msgspec
from msgspec import Struct

from operator_app.core import codec
from operator_app.store import Store

LARGEST = 2**18  # bytes; of a larger one only the time is kept
_TOPIC = "last webhooks"


class Webhook(Struct):
    at: float
    content_type: str
    body: bytes


def keep(store: Store, type: str, webhook: Webhook) -> None:
    if len(webhook.body) > LARGEST:
        webhook = msgspec.structs.replace(last(store, type) or Webhook(0, "", b""), at=webhook.at)
    store.notes.put(_TOPIC, {type: codec.encode_text(webhook)})


def last(store: Store, type: str) -> Webhook | None:
    saved = store.notes.get(_TOPIC, type)
    return msgspec.json.decode(saved, type=Webhook) if saved else None
