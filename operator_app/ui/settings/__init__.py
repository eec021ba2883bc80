"""The settings, as forms that are made from their declarations."""
