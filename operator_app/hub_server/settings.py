"""The options of the bundled hub."""

from pathlib import Path

from msgspec import Struct


class HubService(Struct, frozen=True, kw_only=True):
    """How the bundled hub runs: from the options of `hub serve`, or from the engine's `[hub]`."""

    host: str = "127.0.0.1"
    port: int = 0  # any free one
    certificate: Path | None = None
    key: Path | None = None  # unless it is in the certificate's file
    keep_days: float = 7.0
    token_seconds: int = 3600
