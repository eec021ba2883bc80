"""The nodes that may use the hub."""

import hashlib
import secrets

from msgspec import Struct

from operator_app.core.causes.http import BAD_CLIENT_NAME, CLIENT_EXISTS, NO_SUCH_CLIENT
from operator_app.store.database import Database

NAME_LENGTH = 200
SECRET_BYTES = 32


class Client(Struct):
    name: str
    added: bool  # False for a name that messages are addressed to, but that has no secret
    waiting: int  # messages that it has not acknowledged


def hash_of(secret: str) -> bytes:
    """A fast hash is enough: the secrets are random, and far too long to guess."""
    return hashlib.sha256(secret.encode()).digest()


class Clients:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, name: str) -> str:
        """Returns the new secret. The client gets every broadcast that is still kept."""
        # HTTP Basic ends the name at the first colon.
        is_plain = name.isprintable() and ":" not in name and name == name.strip()
        if not (is_plain and 0 < len(name) <= NAME_LENGTH):
            raise BAD_CLIENT_NAME(name=name, limit=NAME_LENGTH)
        with self._database.write():
            if not self._database.run("INSERT OR IGNORE INTO clients VALUES (?, x'')", (name,)):
                raise CLIENT_EXISTS(name=name)
            self._database.run(
                "INSERT INTO waiting SELECT ?1, seq FROM messages "
                "WHERE recipient IS NULL AND source != ?1",
                (name,),
            )
            return self.replace_secret(name)

    def replace_secret(self, name: str) -> str:
        secret = secrets.token_hex(SECRET_BYTES)
        update = "UPDATE clients SET secret_hash = ? WHERE name = ?"
        if not self._database.run(update, (hash_of(secret), name)):
            raise NO_SUCH_CLIENT(name=name)
        return secret

    def remove(self, name: str) -> None:
        """Together with whatever waits for it."""
        with self._database.write():
            removed = self._database.run("DELETE FROM clients WHERE name = ?", (name,))
            removed += self._database.run("DELETE FROM waiting WHERE client = ?", (name,))
        if not removed:
            raise NO_SUCH_CLIENT(name=name)

    def secret_hash(self, name: str) -> bytes:
        """Empty for an unknown name."""
        found = self._database.value("SELECT secret_hash FROM clients WHERE name = ?", (name,))
        return found or b""

    def all(self) -> list[Client]:
        added = {name for (name,) in self._database.rows("SELECT name FROM clients")}
        waiting = dict(self._database.rows("SELECT client, count(*) FROM waiting GROUP BY client"))
        names = sorted(added | waiting.keys())
        return [Client(name, name in added, waiting.get(name, 0)) for name in names]
