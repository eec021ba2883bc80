"""The window's parts for a web service."""
