from typing import Annotated

from msgspec import Meta

from operator_app.core.settings.base import OutsideSystemSettings


class SqlSettings(OutsideSystemSettings, frozen=True, kw_only=True, tag="sql"):
    url: Annotated[str, Meta(title="Address")]
