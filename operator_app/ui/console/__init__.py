"""The pages on which the operator finds, understands and mends messages."""
