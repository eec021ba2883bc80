"""The settings, declared once. Validation, TOML and the window's forms all come from here."""
