"""A 1C base as a system, reached through its standard OData interface."""
