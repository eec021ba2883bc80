"""What the contract needs to know about a system."""

from collections.abc import Callable
from dataclasses import dataclass

from operator_app.core.system import System


@dataclass
class Subject:
    """A system, and its names for an item and for a document with lines that refer to items."""

    system: System
    item: str = "Product"
    name: str = "Name"
    number: str = "Price"
    document: str = "Order"
    reference: str = "Gift"
    referred: str = "Product"  # the type of `reference`; it has a `name` too
    lines: str = "Lines"
    line_item: str = "Product"
    line_number: str = "Quantity"
    # What the system's own users do to an item, where the system reports that through `pull`.
    user_saves: Callable[[str, str], object] | None = None  # id, name
    user_removes: Callable[[str], object] | None = None
