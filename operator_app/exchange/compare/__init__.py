"""Compares what two nodes' systems hold now, and repairs what differs."""
