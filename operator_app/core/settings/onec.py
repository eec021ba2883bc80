from typing import Annotated

from msgspec import Meta

from operator_app.core.settings.base import OutsideSystemSettings


class OneCSettings(OutsideSystemSettings, frozen=True, kw_only=True, tag="1c"):
    url: Annotated[str, Meta(title="Address")]
