"""Fields that every section with an HTTP address has."""

from typing import Annotated

from msgspec import Meta

from operator_app.core.settings.base import ADVANCED

CaFile = Annotated[
    str,
    Meta(
        title="Company CA certificate",
        description="A PEM file, trusted besides this computer's own certificates",
        extra=ADVANCED,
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
