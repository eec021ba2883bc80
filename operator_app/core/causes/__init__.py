"""Every cause that the product can report, one module an area."""

from operator_app.core.causes import (
    alerts,
    console,
    exchange,
    exports,
    home,
    http,
    kafka,
    mapping,
    onec,
    sql,
    upkeep,
)
from operator_app.core.problems import Cause

CAUSES = {
    cause.code: cause
    for area in (alerts, console, exchange, exports, home, http, kafka, mapping, onec, sql, upkeep)
    for cause in vars(area).values()
    if isinstance(cause, Cause)
}
