"""The export queue."""

STATEMENTS = (
    """CREATE TABLE export (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        state TEXT NOT NULL,
        source TEXT NOT NULL,
        finished REAL,
        body TEXT NOT NULL
    )""",
    "CREATE INDEX export_by_state ON export (state, finished)",
    """CREATE TABLE export_part (
        id INTEGER PRIMARY KEY,
        export INTEGER NOT NULL,
        formed INTEGER,
        packet TEXT NOT NULL,
        body TEXT NOT NULL
    )""",
    "CREATE INDEX export_part_by_export ON export_part (export)",
    "CREATE INDEX export_part_by_date ON export_part (formed)",
    "CREATE INDEX export_part_by_packet ON export_part (packet)",
)
