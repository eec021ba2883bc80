"""Brings a node back in step after its home or its system was restored, or replaced."""
