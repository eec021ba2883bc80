"""What an operator can ask of the export queue and the storefront, and do to them."""
