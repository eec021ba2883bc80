"""How each part that talks to the outside is doing, as the engine last saw it."""

from enum import StrEnum

import msgspec
from msgspec import Struct

from operator_app.core import codec
from operator_app.core.problems import Problem
from operator_app.store.database import Database
from operator_app.store.messages import cleaned
from operator_app.store.notes import Notes

_TOPIC = "health"


class Role(StrEnum):
    SEND = "send"  # of a channel
    RECEIVE = "receive"
    PULL = "pull"  # of the local system: asking what changed,
    READ = "read"  # making envelopes of that,
    WRITE = "write"  # and applying the inbox
    WORK = "work"  # of anything else


class Health(Struct, frozen=True):
    name: str  # a channel's, or a reserved one such as "system"
    role: Role
    problem: Problem | None = None  # it is down
    since: float | None = None  # when it went down
    next_try: float | None = None
    last_success: float | None = None
    last_data: float | None = None  # when a message last went through


_decode = msgspec.json.Decoder(Health).decode


class HealthBoard:
    def __init__(self, database: Database, notes: Notes) -> None:
        self._database = database
        self._notes = notes

    def all(self) -> list[Health]:
        return [_decode(value) for value in self._notes.topic(_TOPIC).values()]

    def get(self, name: str, role: Role) -> Health:
        value = self._notes.get(_TOPIC, f"{name}/{role}")
        return _decode(value) if value else Health(name, role)

    def put(self, health: Health) -> None:
        if health.problem:
            health = msgspec.structs.replace(health, problem=cleaned(health.problem))
        with self._database.write(durable=False):
            self._notes.put(_TOPIC, {f"{health.name}/{health.role}": codec.encode_text(health)})

    def remove(self, name: str, role: Role) -> None:
        self._notes.put(_TOPIC, {f"{name}/{role}": None})
