"""Fields that every section with an HTTP address has."""

from typing import Annotated
from urllib.parse import urlsplit

from msgspec import Meta

from operator_app.core.settings.base import ADVANCED, FILE, check_url

CaFile = Annotated[
    str,
    Meta(
        title="Company CA certificate",
        description="A PEM file, trusted besides this computer's own certificates",
        extra=ADVANCED | FILE,
    ),
]
# A host and not a switch, so that the permission does not pass to the next address entered.
PlainHttpHost = Annotated[
    str,
    Meta(
        title="Allow plain HTTP to",
        description="The one host that may be sent the password unencrypted",
        extra=ADVANCED,
    ),
]


def check_server_url(name: str, url: str) -> None:
    """For `__post_init__`."""
    check_url(name, url, "http", "https")
    parts = urlsplit(url)
    try:
        is_whole = parts.hostname and parts.port != 0 and " " not in parts.netloc
    except ValueError:
        is_whole = False
    if not is_whole:
        raise ValueError(f"`{name}` needs a server's name, and a port from 1 to 65535 or none")
