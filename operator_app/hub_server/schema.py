"""The hub's own database, beside the node's in a home."""

from operator_app.host.home import Home
from operator_app.store.database import Database

_MIGRATIONS = [
    [
        "CREATE TABLE clients (name TEXT PRIMARY KEY, secret_hash BLOB NOT NULL) WITHOUT ROWID",
        """CREATE TABLE messages (
            seq INTEGER PRIMARY KEY AUTOINCREMENT,
            stored_at REAL NOT NULL,
            source TEXT NOT NULL,
            recipient TEXT,
            key TEXT NOT NULL,
            body BLOB NOT NULL
        )""",
        # A row for each message that a client has yet to acknowledge.
        """CREATE TABLE waiting (
            client TEXT NOT NULL,
            seq INTEGER NOT NULL,
            PRIMARY KEY (client, seq)
        ) WITHOUT ROWID""",
    ],
    [
        # JSON arrays of patterns: the types that the client may send, and those that it receives.
        """ALTER TABLE clients ADD sends TEXT NOT NULL DEFAULT '["*"]'""",
        """ALTER TABLE clients ADD receives TEXT NOT NULL DEFAULT '["*"]'""",
        "ALTER TABLE messages ADD type TEXT NOT NULL DEFAULT ''",
        """UPDATE messages SET type = coalesce(CAST(body AS TEXT) ->> 'type', '')
            WHERE json_valid(CAST(body AS TEXT))""",
        """CREATE TABLE service (
            seq INTEGER PRIMARY KEY AUTOINCREMENT,
            stored_at REAL NOT NULL,
            source TEXT NOT NULL,
            recipient TEXT NOT NULL,
            kind TEXT NOT NULL,
            about TEXT NOT NULL,
            body BLOB NOT NULL
        )""",
        "CREATE INDEX service_recipient ON service (recipient, seq)",
    ],
]


def open_database(home: Home) -> Database:
    home.keep_private()
    return Database(home.path / "hub.db", _MIGRATIONS)
