"""From a change to the channel."""
