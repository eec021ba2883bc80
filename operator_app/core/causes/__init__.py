"""Every cause that the product can report, one module an area."""
