"""One folder for each kind of system or channel. `core/registry.py` lists them."""
