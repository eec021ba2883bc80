"""Where exports come from, and the storefront that they are applied to."""

from typing import Annotated

from msgspec import Meta, field

from operator_app.core.hosts import is_loopback
from operator_app.core.settings.base import ADVANCED, FILE, FOLDER, Section, check_url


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
