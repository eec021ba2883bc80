"""What can go wrong over HTTP, and with a hub."""
