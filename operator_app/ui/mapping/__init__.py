"""Trying a mapping or a handler, and matching objects on day one."""
