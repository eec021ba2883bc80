"""A Kafka channel's partitions in the window."""
