"""Finds a cause by its code."""

from operator_app.connectors.commerceml import causes as exports
from operator_app.connectors.kafka import causes as kafka
from operator_app.connectors.onec import causes as onec
from operator_app.connectors.sql import causes as sql
from operator_app.core.causes import alerts, console, exchange, home, http, mapping, upkeep
from operator_app.core.problems import Cause

CAUSES = {
    cause.code: cause
    for area in (alerts, console, exchange, exports, home, http, kafka, mapping, onec, sql, upkeep)
    for cause in vars(area).values()
    if isinstance(cause, Cause)
}
