"""The nodes that may use the hub, and the types that each may send and receive."""

import hashlib
import secrets
from collections.abc import Sequence
from fnmatch import fnmatchcase

import msgspec
from msgspec import Struct

from operator_app.core.causes.http import (
    BAD_CLIENT_NAME,
    BAD_TYPE_PATTERN,
    CLIENT_EXISTS,
    NO_SUCH_CLIENT,
)
from operator_app.store.database import Database, each

NAME_LENGTH = 200
SECRET_BYTES = 32
EVERY_TYPE = ("*",)

Patterns = tuple[str, ...]
_decode_patterns = msgspec.json.Decoder(Patterns).decode


class Limits(Struct, frozen=True):
    sends: Patterns = EVERY_TYPE
    receives: Patterns = EVERY_TYPE


class Client(Struct):
    name: str
    added: bool  # False for a name that messages are addressed to, but that has no secret
    waiting: int  # messages that it has not acknowledged
    sends: Patterns = EVERY_TYPE
    receives: Patterns = EVERY_TYPE
    waiting_since: float | None = None  # when the oldest of those messages was stored


def allows(patterns: Patterns, type: str) -> bool:
    return any(fnmatchcase(type, pattern) for pattern in patterns)


def sql_allows(patterns: str) -> str:
    """The condition that a message's type fits `patterns`, an SQL expression for a JSON array."""
    return (
        f"({patterns} = '{each(EVERY_TYPE)}' OR EXISTS "
        f"(SELECT 1 FROM json_each({patterns}) WHERE messages.type GLOB value))"
    )


def hash_of(secret: str) -> bytes:
    """A fast hash is enough: the secrets are random, and far too long to guess."""
    return hashlib.sha256(secret.encode()).digest()


# What waits for the client ?1 and does not fit the patterns ?2.
_UNWANTED = (
    "FROM waiting WHERE client = ?1 AND NOT EXISTS "
    f"(SELECT 1 FROM messages WHERE messages.seq = waiting.seq AND {sql_allows('?2')})"
)


class Clients:
    """Keeps the clients in the hub's database. Any process may change them while the hub runs."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, name: str, sends: Patterns = EVERY_TYPE, receives: Patterns = EVERY_TYPE) -> str:
        """Returns the new secret. The client gets the kept broadcasts that it may receive."""
        # HTTP Basic ends the name at the first colon.
        is_plain = name.isprintable() and ":" not in name and name == name.strip()
        if not (is_plain and 0 < len(name) <= NAME_LENGTH):
            raise BAD_CLIENT_NAME(name=name, limit=NAME_LENGTH)
        insert = "INSERT OR IGNORE INTO clients VALUES (?, x'', '[]', '[]')"
        with self._database.write():
            if not self._database.run(insert, (name,)):
                raise CLIENT_EXISTS(name=name)
            self.limit(name, sends, receives)
            return self.replace_secret(name)

    def limit(self, name: str, sends: Patterns | None, receives: Patterns | None) -> None:
        """Sets the types that the client may send and receive. None leaves a list as it is.

        What it may no longer receive stops waiting. Kept broadcasts of its new types start to.
        """
        _check_patterns([*(sends or ()), *(receives or ())])
        database = self._database
        with database.write():
            if not database.value("SELECT 1 FROM clients WHERE name = ?", (name,)):
                raise NO_SUCH_CLIENT(name=name)
            if sends is not None:
                database.run("UPDATE clients SET sends = ? WHERE name = ?", (each(sends), name))
            if receives is not None:
                new, old = each(receives), each(self.limits(name).receives)
                database.run("UPDATE clients SET receives = ? WHERE name = ?", (new, name))
                database.run(f"DELETE {_UNWANTED}", (name, new))
                database.run(
                    "INSERT OR IGNORE INTO waiting SELECT ?1, seq FROM messages "
                    "WHERE recipient IS NULL AND source != ?1 "
                    f"AND {sql_allows('?2')} AND NOT {sql_allows('?3')}",
                    (name, new, old),
                )

    def limits(self, name: str) -> Limits:
        """A name that has not been added has none."""
        rows = self._database.rows("SELECT sends, receives FROM clients WHERE name = ?", (name,))
        return Limits(*map(_decode_patterns, rows[0])) if rows else Limits()

    def count_unwanted(self, name: str, receives: Patterns) -> int:
        """How many waiting messages the client would lose if it received only these types."""
        _check_patterns(receives)
        return int(self._database.value(f"SELECT count(*) {_UNWANTED}", (name, each(receives))))

    def replace_secret(self, name: str) -> str:
        secret = secrets.token_hex(SECRET_BYTES)
        update = "UPDATE clients SET secret_hash = ? WHERE name = ?"
        if not self._database.run(update, (hash_of(secret), name)):
            raise NO_SUCH_CLIENT(name=name)
        return secret

    def remove(self, name: str) -> None:
        """Removes the client, and whatever waits for it."""
        with self._database.write():
            removed = self._database.run("DELETE FROM clients WHERE name = ?", (name,))
            removed += self._database.run("DELETE FROM waiting WHERE client = ?", (name,))
            self._database.run("DELETE FROM service WHERE ? IN (source, recipient)", (name,))
        if not removed:
            raise NO_SUCH_CLIENT(name=name)

    def secret_hash(self, name: str) -> bytes:
        """Empty for an unknown name."""
        found = self._database.value("SELECT secret_hash FROM clients WHERE name = ?", (name,))
        return found or b""

    def all(self) -> list[Client]:
        added = {name for (name,) in self._database.rows("SELECT name FROM clients")}
        waiting = dict(self._database.rows("SELECT client, count(*) FROM waiting GROUP BY client"))
        limits = {name: self.limits(name) for name in sorted(added | waiting.keys())}
        return [
            Client(
                name,
                name in added,
                waiting.get(name, 0),
                own.sends,
                own.receives,
                self._oldest(name),
            )
            for name, own in limits.items()
        ]

    def _oldest(self, name: str) -> float | None:
        first = "SELECT min(seq) FROM waiting WHERE client = ?"
        at = self._database.value(f"SELECT stored_at FROM messages WHERE seq = ({first})", (name,))
        return float(at) if at else None


def _check_patterns(patterns: Sequence[str]) -> None:
    for pattern in patterns:
        # Python and SQLite read brackets differently, and no type needs them.
        if not (pattern and pattern.isprintable()) or "[" in pattern:
            raise BAD_TYPE_PATTERN(pattern=pattern)
