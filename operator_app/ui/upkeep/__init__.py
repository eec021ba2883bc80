"""Backups, the check-up, and getting back in step after a restore."""
