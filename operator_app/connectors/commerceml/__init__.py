"""The export queue: 1C's catalogue files become storefront data."""

from operator_app.connectors.commerceml import causes
from operator_app.core.connector import Connector, Place
from operator_app.core.languages import later

_EXPORTS = later("Exports"), "package-variant-closed"
_STOREFRONT = later("Storefront"), "storefront-outline"

CONNECTOR = Connector(
    title="CommerceML",
    icon="package-variant-closed",
    causes=causes,
    commands={
        "exports": "connectors.commerceml.commands",
        "storefront": "connectors.commerceml.commands",
    },
    pages=(
        Place("exports", *_EXPORTS, "connectors.commerceml.ui.page:ExportsPage"),
        Place("storefront", *_STOREFRONT, "connectors.commerceml.ui.browser:BrowserPage"),
    ),
)
