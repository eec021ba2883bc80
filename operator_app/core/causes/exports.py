"""What can happen to a catalogue export."""
