"""How long to wait before trying again."""

import random

from operator_app.core.settings.root import RetrySettings

FIRST_OUTAGE_DELAY = 0.25
LONGEST_OUTAGE_DELAY = 60.0
LONGEST_RETRY_AFTER = 3600.0
JITTER = 0.2


def after_fault(rules: RetrySettings, attempts_spent: int) -> float | None:
    """Seconds until the next attempt, or None when none is left."""
    if attempts_spent >= rules.attempts:
        return None
    return _grown(rules.first_delay, attempts_spent, rules.longest_delay)


def after_postponing(rules: RetrySettings, waited: float) -> float | None:
    """Seconds until the next look for a missing object, or None past the limit.

    `waited` sums the earlier delays, so a jump of the clock cannot use the limit up.
    """
    left = rules.wait_limit - waited
    if left <= 0:
        return None
    return min(max(waited, rules.first_delay, 1.0), max(rules.longest_delay, 1.0), left)


def after_outage(failures: int, retry_after: float | None) -> float:
    delay = _grown(FIRST_OUTAGE_DELAY, failures, LONGEST_OUTAGE_DELAY)
    return max(delay, min(retry_after or 0, LONGEST_RETRY_AFTER))


def _grown(first: float, failures: int, longest: float) -> float:
    delay = min(first * 2.0 ** min(failures - 1, 40), longest)
    return delay * random.uniform(1 - JITTER, 1 + JITTER)
