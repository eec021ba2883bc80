"""An error that nothing was ready for, as a problem like any other."""

import logging
import traceback

from operator_app.core.causes.exchange import UNEXPECTED
from operator_app.core.problems import Problem, Trouble
from operator_app.host.scripts import summary_of
from operator_app.host.secrets import scrub

_log = logging.getLogger(__name__)


def problem_of(error: BaseException) -> Problem:
    """Logs it unless it is Trouble. The problem is free of secrets."""
    if isinstance(error, Trouble):
        return error.problem
    _log.error("Unexpected error", exc_info=error)
    detail = scrub("".join(traceback.format_exception(error)))
    return UNEXPECTED.problem(error=scrub(summary_of(error)), detail=detail)
