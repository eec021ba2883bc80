"""The threads that run the cycles, and their supervisor."""
