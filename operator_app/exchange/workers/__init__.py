"""What the cycles share, and how a queue is worked."""
