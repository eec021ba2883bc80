"""The client of a hub: the bundled one, or any other that sends, receives and acknowledges."""
