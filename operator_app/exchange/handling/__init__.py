"""Users' handlers, and mapping without them."""
