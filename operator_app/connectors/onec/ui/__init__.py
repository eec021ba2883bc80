"""The window's part for a 1C base."""
