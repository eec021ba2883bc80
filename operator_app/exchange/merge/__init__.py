"""Merges edits field by field, so that an edit changes only what was edited."""
