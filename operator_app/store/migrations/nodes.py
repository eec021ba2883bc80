"""The second format: several nodes in a home, and a version for each field of an object."""

_READY = "state = 'pending' AND held = 0 AND due IS NULL"
_LOCAL_NODE = "local_node TEXT NOT NULL DEFAULT ''"  # empty for the top-level node

STATEMENTS = (
    "DROP INDEX message_ready",
    "DROP INDEX message_due",
    "ALTER TABLE message DROP COLUMN line",
    f"ALTER TABLE message ADD COLUMN {_LOCAL_NODE}",
    """ALTER TABLE message ADD COLUMN line TEXT
        AS (local_node || ':' || iif(queue = 'outbox', 'outbox/' || channel, queue))""",
    f"CREATE INDEX message_ready ON message (line, solo) WHERE {_READY}",
    "CREATE INDEX message_due ON message (line, due) WHERE due IS NOT NULL",
    f"ALTER TABLE jotted ADD COLUMN {_LOCAL_NODE}",
    f"ALTER TABLE journal ADD COLUMN {_LOCAL_NODE}",
    "ALTER TABLE object RENAME TO old_object",
    f"""CREATE TABLE object (
        id INTEGER PRIMARY KEY,
        type TEXT NOT NULL,
        local_id TEXT NOT NULL,
        present INTEGER NOT NULL,
        attempted INTEGER NOT NULL DEFAULT 0,
        deleted INTEGER NOT NULL DEFAULT 0,
        promised INTEGER NOT NULL DEFAULT 0,
        version TEXT,
        source TEXT NOT NULL DEFAULT '',
        digest BLOB,
        sent_digest BLOB,
        sent_id TEXT,
        revision INTEGER NOT NULL DEFAULT 0,
        {_LOCAL_NODE},
        field_versions TEXT,
        merged INTEGER NOT NULL DEFAULT 0,
        unsent INTEGER NOT NULL DEFAULT 0,
        UNIQUE (local_id, type, local_node)
    )""",
    "INSERT INTO object SELECT *, '', NULL, 0, 0 FROM old_object",
    "UPDATE object SET merged = 1 WHERE id IN (SELECT object FROM link) AND revision",
    "DROP TABLE old_object",
    "ALTER TABLE link RENAME TO old_link",
    f"""CREATE TABLE link (
        remote_id TEXT NOT NULL,
        node TEXT NOT NULL,
        remote_type TEXT NOT NULL,
        object INTEGER NOT NULL,
        {_LOCAL_NODE},
        PRIMARY KEY (remote_id, node, remote_type, local_node)
    ) WITHOUT ROWID""",
    "INSERT INTO link SELECT *, '' FROM old_link",
    "DROP TABLE old_link",
    "CREATE INDEX link_object ON link (object)",
    "CREATE TABLE base (object INTEGER PRIMARY KEY, content BLOB NOT NULL)",
    f"""CREATE TABLE conflict (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        {_LOCAL_NODE},
        object INTEGER NOT NULL,
        type TEXT NOT NULL,
        field TEXT NOT NULL,
        kind TEXT NOT NULL,
        other_node TEXT NOT NULL,
        ours BLOB NOT NULL,
        theirs BLOB NOT NULL,
        ours_is_kept INTEGER NOT NULL,
        their_version TEXT NOT NULL,
        token BLOB NOT NULL UNIQUE,
        created REAL NOT NULL,
        settled REAL
    )""",
    "CREATE INDEX conflict_open ON conflict (object) WHERE settled IS NULL",
    "UPDATE note SET name = 'alert_state' WHERE topic = 'node' AND name = 'vigil'",
    """UPDATE note SET value = replace(value, '{"concern":', '{"alert":')
        WHERE topic = 'node' AND name = 'alert_state'""",
)
