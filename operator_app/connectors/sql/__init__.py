"""A PostgreSQL or SQLite database as a system."""
