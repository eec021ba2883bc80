"""When the operator is told of trouble. Where to is the secret “alerts”."""

from typing import Annotated, Literal

from msgspec import Meta

from operator_app.core.settings.base import Section


class AlertSettings(Section, frozen=True, kw_only=True):
    enabled: Annotated[bool, Meta(title="Send notices")] = True
    language: Annotated[Literal["system", "en", "ru"], Meta(title="Language of notices")] = "system"
    after: Annotated[
        float,
        Meta(
            ge=0,
            le=86400,
            title="Tell after, seconds",
            description="Trouble that passes sooner is not worth a notice",
        ),
    ] = 60.0
    silence_hours: Annotated[
        float,
        Meta(
            ge=0,
            le=8760,
            title="Nothing received for, hours",
            description="A channel that is silent for so long counts as trouble. 0: never",
        ),
    ] = 0.0
    export_silence_hours: Annotated[
        float,
        Meta(
            ge=0,
            le=8760,
            title="No export for, hours",
            description="The same for exports from 1C. 0: never",
        ),
    ] = 0.0
