"""The cycles, as plain objects with a step()."""
