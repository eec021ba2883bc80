"""Setting an exchange up: what the wizard and the mapping editor do."""
