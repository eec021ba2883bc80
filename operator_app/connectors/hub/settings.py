"""The settings of a hub channel."""

from typing import Annotated, Literal

from msgspec import Meta

from operator_app.core.settings.base import ADVANCED, FILE, ChannelSettings
from operator_app.core.settings.http import CaFile, PlainHttpHost, check_server_url


class HubSettings(ChannelSettings, frozen=True, kw_only=True, tag="hub"):
    url: Annotated[str, Meta(title="Address", description="Such as https://hub.example:8765")]
    client_id: Annotated[
        str, Meta(title="Client id", description="At the bundled hub, this node's name")
    ] = ""
    auth: Annotated[
        Literal["client_credentials", "basic", "token"],
        Meta(title="Authentication", extra=ADVANCED),
    ] = "client_credentials"
    scope: Annotated[str, Meta(title="OAuth scope", extra=ADVANCED)] = ""
    token_path: Annotated[
        str,
        Meta(title="Token path", description="Or another server's address", extra=ADVANCED),
    ] = "/token"
    send_path: Annotated[str, Meta(title="Send path", extra=ADVANCED)] = "/send"
    receive_path: Annotated[str, Meta(title="Receive path", extra=ADVANCED)] = "/receive"
    ack_path: Annotated[str, Meta(title="Acknowledge path", extra=ADVANCED)] = "/ack"
    dialect: Annotated[
        str,
        Meta(
            title="Dialect file",
            description="Python that fits messages to a hub with a format of its own",
            extra=ADVANCED | FILE,
        ),
    ] = ""
    long_poll: Annotated[int, Meta(ge=1, le=600, title="Long poll, seconds", extra=ADVANCED)] = 25
    timeout: Annotated[
        float, Meta(ge=0.1, le=3600, title="Wait for a reply, seconds", extra=ADVANCED)
    ] = 60.0
    ca_file: CaFile = ""
    plain_http_host: PlainHttpHost = ""

    def __post_init__(self) -> None:
        check_server_url("url", self.url)
        if self.has_token_server:
            check_server_url("token_path", self.token_path)

    @property
    def may_carry_service(self) -> bool:
        return self.auth == "client_credentials" and not self.dialect

    @property
    def has_token_server(self) -> bool:
        return "://" in self.token_path
