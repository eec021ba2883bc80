"""A PostgreSQL or SQLite database as the local system."""

from operator_app.systems.sql.system import SqlSystem

__all__ = ["SqlSystem"]
