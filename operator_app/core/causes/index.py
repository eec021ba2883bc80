"""Finds a cause by its code."""

from operator_app.core.causes import (
    alerts,
    compare,
    conflicts,
    console,
    database,
    exchange,
    home,
    http,
    mapping,
    peers,
    restores,
    setup,
    upkeep,
)
from operator_app.core.problems import Cause
from operator_app.core.registry import CONNECTORS

_OWN = (
    alerts,
    compare,
    conflicts,
    console,
    database,
    exchange,
    home,
    http,
    mapping,
    peers,
    restores,
    setup,
    upkeep,
)

CAUSES = {
    cause.code: cause
    for module in (*_OWN, *(each.causes for each in CONNECTORS if each.causes))
    for cause in vars(module).values()
    if isinstance(cause, Cause)
}
