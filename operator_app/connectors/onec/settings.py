"""A 1C base as the local system, reached through its standard OData interface."""

from datetime import tzinfo
from typing import Annotated
from zoneinfo import ZoneInfo

from msgspec import Meta, field

from operator_app.core import zones
from operator_app.core.settings.base import ADVANCED, OutsideSystemSettings, check_url
from operator_app.core.settings.http import CaFile, PlainHttpHost

ODATA_PATH = "/odata/standard.odata"


class OneCSettings(OutsideSystemSettings, frozen=True, kw_only=True, tag="1c"):
    url: Annotated[
        str, Meta(title="Address", description="https://server/base/odata/standard.odata/")
    ]
    user: Annotated[str, Meta(title="User")] = ""
    exchange_plan: Annotated[
        str,
        Meta(
            title="Exchange plan",
            description="Save, then use “Choose from 1C…” below. If empty, no changes are read",
        ),
    ] = ""
    exchange_node: Annotated[
        str, Meta(title="Node of the plan", description="Its GUID or its code")
    ] = ""
    types: Annotated[
        tuple[str, ...],
        Meta(title="Types to send", description="If empty, every published type"),
    ] = ()
    external_ids: Annotated[
        dict[str, str],
        Meta(
            title="Attributes for the external id",
            description="Type = a text attribute in which a new object keeps its sender's id",
            extra=ADVANCED,
        ),
    ] = field(default_factory=dict)
    data_load_mode: Annotated[
        bool,
        Meta(
            title="Write in exchange mode",
            description="1C then skips most of its own checks and filling",
            extra=ADVANCED,
        ),
    ] = False
    time_zone: Annotated[
        str,
        Meta(
            title="Time zone of the base",
            description="Such as Europe/Moscow. If empty, this computer's",
            extra=ADVANCED,
        ),
    ] = ""
    page_size: Annotated[
        int, Meta(ge=2, le=10000, title="Objects in a page of a full load", extra=ADVANCED)
    ] = 200
    timeout: Annotated[
        float, Meta(gt=0, le=86400, title="Wait for a reply, seconds", extra=ADVANCED)
    ] = 300.0
    feed_timeout: Annotated[
        float, Meta(gt=0, le=86400, title="Wait for all changes, seconds", extra=ADVANCED)
    ] = 7200.0
    ca_file: CaFile = ""
    plain_http_host: PlainHttpHost = ""

    def __post_init__(self) -> None:
        check_url("url", self.url, "http", "https")
        try:
            if self.time_zone:
                self.zone()
        except (KeyError, ValueError, OSError):
            raise ValueError("`time_zone` is not a name such as Europe/Moscow") from None

    @property
    def root(self) -> str:
        """The interface's address, also where `url` is only the base's."""
        url = self.url.strip().rstrip("/")
        return url if url.lower().endswith(ODATA_PATH) else url + ODATA_PATH

    def sends(self, type: str) -> bool:
        return not self.types or type in self.types

    def zone(self) -> tzinfo:
        return ZoneInfo(self.time_zone) if self.time_zone else zones.local()
