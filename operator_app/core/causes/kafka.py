"""What can happen on a Kafka channel."""
