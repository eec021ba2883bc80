"""The cycles that look after the others, and after the home."""
