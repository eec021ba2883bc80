"""The client of a hub: the bundled one, or any other that sends, receives and acknowledges."""

from operator_app.channels.hub.channel import HubChannel

__all__ = ["HubChannel"]
