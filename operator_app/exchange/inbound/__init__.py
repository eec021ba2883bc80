"""From a delivery to the local system."""
