"""The hub in the window."""
