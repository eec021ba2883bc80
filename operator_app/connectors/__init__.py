"""One folder for each kind of system and channel."""
