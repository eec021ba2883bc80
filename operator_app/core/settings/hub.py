"""The bundled hub, as the engine serves it."""

from typing import Annotated

from msgspec import Meta

from operator_app.core.settings.base import ADVANCED, Section

HUB_SERVER = "hub server"  # the name of its thread, and of its health


class HubServerSettings(Section, frozen=True, kw_only=True):
    enabled: Annotated[bool, Meta(title="Serve a hub on this computer")] = False
    address: Annotated[
        str,
        Meta(
            max_length=253,
            pattern=r"^([A-Za-z0-9_-]{1,63}(\.[A-Za-z0-9_-]{1,63})*)?$",
            title="This computer's address",
            description="The name or IPv4 address by which other offices reach it. "
            "By default, the computer's name",
        ),
    ] = ""
    port: Annotated[int, Meta(ge=1, le=65535, title="Port")] = 8765
    host: Annotated[
        str,
        Meta(
            min_length=1,
            title="Listen on",
            description="127.0.0.1 for this computer alone, 0.0.0.0 for the network",
            extra=ADVANCED,
        ),
    ] = "0.0.0.0"
    keep_days: Annotated[
        float, Meta(ge=0, le=3650, title="Keep messages for new offices, days", extra=ADVANCED)
    ] = 7.0
