"""The export queue: 1C's catalogue files become storefront data."""
