"""Where exports come from, the storefront that they are applied to, and the channel of orders."""

from typing import Annotated, Any, Literal

from msgspec import Meta, field

from operator_app.core.hosts import is_loopback
from operator_app.core.settings.base import (
    ADVANCED,
    FILE,
    FOLDER,
    TOP,
    ChannelSettings,
    Section,
    check_url,
)

ORDER = "Order"  # the type's name in the exchange


class UploadSettings(Section, frozen=True, kw_only=True):
    """1C's exchange with a web site. Its password is the secret “upload”."""

    enabled: Annotated[bool, Meta(title="Accept uploads from 1C")] = False
    host: Annotated[
        str,
        Meta(
            min_length=1,
            title="Listen on",
            description="127.0.0.1 for this computer alone, 0.0.0.0 for the network",
        ),
    ] = "127.0.0.1"
    port: Annotated[int, Meta(ge=1, le=65535, title="Port")] = 8766
    user: Annotated[str, Meta(pattern="^[^:]+$", title="User")] = "exchange"
    certificate: Annotated[
        str,
        Meta(title="TLS certificate", description="A PEM file. Needed for the network", extra=FILE),
    ] = ""
    key: Annotated[
        str, Meta(title="TLS key", description="Unless it is in the certificate's file", extra=FILE)
    ] = ""
    allow_plain_http: Annotated[
        bool,
        Meta(
            title="Allow the network without TLS",
            description="1C's password then travels unencrypted",
            extra=ADVANCED,
        ),
    ] = False
    zip: Annotated[bool, Meta(title="Ask for zip archives", extra=ADVANCED)] = True
    chunk_bytes: Annotated[
        int, Meta(ge=1, le=2**30, title="Size of a chunk, bytes", extra=ADVANCED)
    ] = 16 * 2**20

    def __post_init__(self) -> None:
        is_safe = self.certificate or self.allow_plain_http or is_loopback(self.host)
        if self.enabled and not is_safe:
            raise ValueError("`host` is open to the network, which needs a `certificate`")


class ExportSettings(Section, frozen=True, kw_only=True):
    folder: Annotated[
        str,
        Meta(
            title="Watched folder",
            description="Exports that appear there are moved to the queue",
            extra=FOLDER,
        ),
    ] = ""
    quiet_period: Annotated[
        float,
        Meta(
            ge=0,
            le=86400,
            title="Quiet period, seconds",
            description="An export with no end mark is whole once no file has come for this long",
        ),
    ] = 120.0
    deactivation_limit: Annotated[
        float,
        Meta(
            ge=0,
            le=100,
            title="Ask before deactivating more than, %",
            description="A filter set in 1C makes a full export look like a mass deletion",
        ),
    ] = 20.0
    interval: Annotated[
        float, Meta(ge=0.01, le=3600, title="Look every, seconds", extra=ADVANCED)
    ] = 2.0
    size_limit: Annotated[
        int,
        Meta(
            ge=1,
            le=2**20,
            title="Largest upload or unpacked zip, MB",
            extra=ADVANCED,
        ),
    ] = 4096
    upload: Annotated[UploadSettings, Meta(title="Upload from 1C")] = field(
        default_factory=UploadSettings
    )


class StorefrontSettings(Section, frozen=True, kw_only=True):
    url: Annotated[
        str,
        Meta(title="Database", description="sqlite:///file, or postgresql://user@host/database"),
    ] = "sqlite:///storefront.db"
    pictures: Annotated[
        str,
        Meta(
            min_length=1,
            title="Folder for pictures",
            description="A relative name is in the data folder",
            extra=FOLDER,
        ),
    ] = "pictures"

    def __post_init__(self) -> None:
        check_url("url", self.url, "sqlite", "postgresql", "postgres")


class OrderChannelSettings(ChannelSettings, frozen=True, kw_only=True, tag="commerceml"):
    """Orders, through the upload server and with its address and login."""

    statuses: Annotated[
        tuple[str, ...],
        Meta(title="The shop's order statuses", description="1C lists them when it is set up"),
    ] = ()
    wait_hours: Annotated[int, Meta(ge=1, le=8760, title="Warn if an order waits for, hours")] = 24
    encoding: Annotated[
        Literal["auto", "windows-1251", "utf-8"], Meta(title="Encoding", extra=ADVANCED)
    ] = "auto"
    batch: Annotated[int, Meta(ge=1, le=1000, title="Orders in one reply", extra=ADVANCED)] = 200

    def __post_init__(self) -> None:
        if self.receivers > 1:
            raise ValueError("`receivers` must be 1: files of orders are read in turn")

    def carries(self, remote_type: str) -> bool:
        return remote_type == ORDER

    def encoding_for(self, is_bitrix_module: bool) -> str:
        if self.encoding == "auto":
            return "utf-8" if is_bitrix_module else "windows-1251"
        return self.encoding


def order_channel(settings: Any) -> tuple[str, str, OrderChannelSettings]:
    """The local node, name and settings of a home's channel of orders; no name if it has none."""
    for node in settings.local_nodes:
        for name, channel in settings.of_node(node).channels.items():
            if isinstance(channel, OrderChannelSettings):
                return node, name, channel
    return TOP, "", OrderChannelSettings()
