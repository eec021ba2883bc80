"""The export queue and the storefront."""
