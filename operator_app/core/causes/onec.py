"""What can go wrong with a 1C base."""
