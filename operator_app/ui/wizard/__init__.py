"""The wizard, which leads from a goal to a working exchange."""
