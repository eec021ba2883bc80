"""What the operator did, and what stopped an action."""
