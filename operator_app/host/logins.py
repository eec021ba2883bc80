"""Keeps the clients of our servers from guessing passwords."""

import math
import threading
from collections import Counter
from collections.abc import Callable

from werkzeug.exceptions import TooManyRequests

from operator_app.core.clock import Clock

WINDOW_SECONDS = 60
FAILURES_A_NAME = 30  # from one address, so that a node with an old secret locks no other out
FAILURES_AN_ADDRESS = 300
COUNTERS = 100_000


class LoginLimiter:
    def __init__(self, clock: Clock | None = None) -> None:
        self._clock = clock or Clock()
        self._lock = threading.Lock()
        self._failures: Counter[str | tuple[str, int]] = Counter()
        self._window_ends = 0.0

    def attempt(self, address: str, name: str, is_right: Callable[[], bool]) -> bool:
        """What `is_right` says. After too many failures it is not asked: the reply is a 429."""
        login = (address, hash(name))
        with self._lock:
            now = self._clock.steady()
            if not self._failures or now >= self._window_ends:
                self._failures.clear()
                self._window_ends = now + WINDOW_SECONDS
            if (
                self._failures[login] >= FAILURES_A_NAME
                or self._failures[address] >= FAILURES_AN_ADDRESS
                or len(self._failures) >= COUNTERS
            ):
                pause = math.ceil(self._window_ends - now)
                raise TooManyRequests("Too many failed logins.", retry_after=pause)
            if is_right():
                return True
            self._failures.update((login, address))
            return False
