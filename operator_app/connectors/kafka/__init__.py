"""Kafka as a channel. Its client library is an optional extra."""
