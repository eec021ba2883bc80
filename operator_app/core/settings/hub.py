from typing import Annotated

from msgspec import Meta

from operator_app.core.settings.base import ChannelSettings, check_url


class HubSettings(ChannelSettings, frozen=True, kw_only=True, tag="hub"):
    url: Annotated[str, Meta(title="Address")]
    client_id: Annotated[str, Meta(title="Client id")] = ""

    def __post_init__(self) -> None:
        check_url("url", self.url, "http", "https")
