"""The bundled hub."""
