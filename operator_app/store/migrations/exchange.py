"""The first schema of the queues, the ID map and the node's own notes."""

_QUEUES = (
    """CREATE TABLE message (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        queue TEXT NOT NULL,
        channel TEXT NOT NULL,  -- empty for a change
        node TEXT NOT NULL,  -- who sent an inbox message
        type TEXT NOT NULL,  -- the local name
        subject TEXT NOT NULL,  -- the object's id at the sender
        key TEXT,  -- the ordering key, unless it is type and subject
        lane INTEGER NOT NULL,  -- a hash of all that makes two messages wait for each other
        place INTEGER NOT NULL,  -- the order in the lane: the id, or an edited copy's original's
        state TEXT NOT NULL,
        open INTEGER NOT NULL,  -- the state is one that holds the lane
        held INTEGER NOT NULL,  -- 0 first in its lane, 1 behind another, 2 its type is paused
        solo INTEGER NOT NULL DEFAULT 0,  -- 1 runs without a group, 2 and with nothing beside it
        due REAL,
        lock INTEGER,
        attempts INTEGER NOT NULL DEFAULT 0,
        waited REAL NOT NULL DEFAULT 0,
        crashes INTEGER NOT NULL DEFAULT 0,
        whole INTEGER NOT NULL,  -- it carries its object's whole state
        deleted INTEGER NOT NULL,
        unchecked INTEGER NOT NULL,  -- inbox: not yet compared with `seen`; change: "send again"
        version TEXT,
        object INTEGER,
        copy_of INTEGER,
        problem TEXT,
        cause TEXT,  -- equal for problems that differ only in ids and numbers
        created REAL NOT NULL,
        updated REAL NOT NULL,
        line TEXT AS (iif(queue = 'outbox', 'outbox/' || channel, queue))  -- who claims it
    )""",
    """CREATE INDEX message_ready ON message (line, solo)
        WHERE state = 'pending' AND held = 0 AND due IS NULL""",
    "CREATE INDEX message_due ON message (line, due) WHERE due IS NOT NULL",
    "CREATE INDEX message_lane ON message (lane, place) WHERE open",
    "CREATE INDEX message_state ON message (state, queue)",
    "CREATE INDEX message_type ON message (type, channel)",
    "CREATE INDEX message_subject ON message (subject)",
    "CREATE INDEX message_object ON message (object) WHERE object IS NOT NULL",
    "CREATE INDEX message_copy ON message (copy_of) WHERE copy_of IS NOT NULL",
    """CREATE INDEX message_stuck ON message (object)
        WHERE object IS NOT NULL AND (state = 'failed' OR state = 'postponed')""",
    """CREATE INDEX message_cause ON message (cause, updated, queue)
        WHERE state = 'failed'""",
    "CREATE TABLE body (message INTEGER PRIMARY KEY, meta BLOB, content BLOB NOT NULL)",
    """CREATE TABLE attempt (
        message INTEGER NOT NULL,
        number INTEGER NOT NULL,
        at REAL NOT NULL,
        actor TEXT NOT NULL,
        state TEXT NOT NULL,
        problem TEXT,
        PRIMARY KEY (message, number)
    ) WITHOUT ROWID""",
    """CREATE TABLE wait (
        type TEXT NOT NULL,
        id TEXT NOT NULL COLLATE NOCASE,  -- a GUID may be spelt either way
        message INTEGER NOT NULL,
        wakes INTEGER NOT NULL,  -- the others are there to show cycles
        PRIMARY KEY (type, id, message)
    ) WITHOUT ROWID""",
    "CREATE INDEX wait_message ON wait (message)",
    """CREATE TABLE seen (
        key BLOB NOT NULL,
        digest BLOB NOT NULL,
        message INTEGER NOT NULL,  -- it may have been purged
        PRIMARY KEY (key, digest)
    ) WITHOUT ROWID""",
    # Changes that were registered singly, on their way into the queue: one page a commit.
    """CREATE TABLE jotted (
        type TEXT NOT NULL,
        id TEXT NOT NULL,
        deleted INTEGER NOT NULL,
        edited INTEGER NOT NULL
    )""",
    # Finished messages are too many to count on demand.
    """CREATE TABLE tally (
        queue TEXT NOT NULL,
        state TEXT NOT NULL,
        count INTEGER NOT NULL,
        PRIMARY KEY (queue, state)
    ) WITHOUT ROWID""",
    """CREATE TRIGGER tally_added AFTER INSERT ON message WHEN NOT new.open BEGIN
        INSERT INTO tally VALUES (new.queue, new.state, 1)
        ON CONFLICT DO UPDATE SET count = count + 1;
    END""",
    """CREATE TRIGGER tally_finished AFTER UPDATE OF open ON message WHEN NOT new.open BEGIN
        INSERT INTO tally VALUES (new.queue, new.state, 1)
        ON CONFLICT DO UPDATE SET count = count + 1;
    END""",
    """CREATE TRIGGER tally_moved AFTER UPDATE OF open ON message WHEN NOT old.open BEGIN
        UPDATE tally SET count = count - 1 WHERE queue = old.queue AND state = old.state;
    END""",
    """CREATE TRIGGER message_purged AFTER DELETE ON message BEGIN
        UPDATE tally SET count = count - 1 WHERE queue = old.queue AND state = old.state;
        DELETE FROM body WHERE message = old.id;
        DELETE FROM attempt WHERE message = old.id;
    END""",
    """CREATE TABLE lock (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        job TEXT UNIQUE,  -- null for a group of messages
        run TEXT NOT NULL,
        thread TEXT NOT NULL,
        started REAL NOT NULL,
        alone INTEGER NOT NULL DEFAULT 0,
        current INTEGER  -- the message in hand, once the work on it has been seen to be slow
    )""",
)

_OBJECTS = (
    """CREATE TABLE object (
        id INTEGER PRIMARY KEY,
        type TEXT NOT NULL,
        local_id TEXT NOT NULL,
        present INTEGER NOT NULL,
        attempted INTEGER NOT NULL DEFAULT 0,
        deleted INTEGER NOT NULL DEFAULT 0,
        promised INTEGER NOT NULL DEFAULT 0,
        version TEXT,  -- this and the next four are of what was last sent or applied
        source TEXT NOT NULL DEFAULT '',
        digest BLOB,
        sent_digest BLOB,
        sent_id TEXT,
        revision INTEGER NOT NULL DEFAULT 0,  -- counts registered changes
        UNIQUE (local_id, type)
    )""",
    """CREATE TABLE link (
        remote_id TEXT NOT NULL,
        node TEXT NOT NULL,
        remote_type TEXT NOT NULL,
        object INTEGER NOT NULL,
        PRIMARY KEY (remote_id, node, remote_type)
    ) WITHOUT ROWID""",
    "CREATE INDEX link_object ON link (object)",
    "CREATE TABLE record (object INTEGER PRIMARY KEY, type TEXT NOT NULL, content BLOB NOT NULL)",
    "CREATE INDEX record_type ON record (type)",
)

_NOTES = (
    """CREATE TABLE note (
        topic TEXT NOT NULL,
        name TEXT NOT NULL,
        value TEXT NOT NULL,
        PRIMARY KEY (topic, name)
    ) WITHOUT ROWID""",
    """CREATE TABLE journal (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        actor TEXT NOT NULL,
        about TEXT NOT NULL,
        problem TEXT NOT NULL,
        title TEXT NOT NULL,  -- equal for repeats, which are folded
        count INTEGER NOT NULL,
        first REAL NOT NULL,
        last REAL NOT NULL
    )""",
    """CREATE TABLE minute (
        minute INTEGER NOT NULL,
        queue TEXT NOT NULL,
        done INTEGER NOT NULL DEFAULT 0,
        failed INTEGER NOT NULL DEFAULT 0,
        backlog INTEGER,  -- null: as the minute before
        PRIMARY KEY (minute, queue)
    ) WITHOUT ROWID""",
)

STATEMENTS = (*_QUEUES, *_OBJECTS, *_NOTES)
