"""Service messages between nodes: who is there, and what became of what they were sent."""
