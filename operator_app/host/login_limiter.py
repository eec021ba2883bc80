"""Keeps the clients of our servers from guessing passwords."""

import math
import threading
from collections import Counter
from collections.abc import Callable

from operator_app.core.clock import Clock

WINDOW_SECONDS = 60
FAILURES_A_NAME = 30  # from one address, so that a node with an old secret locks no other out
FAILURES_AN_ADDRESS = 300
COUNTERS = 100_000


class TooManyLogins(Exception):
    def __init__(self, seconds: int) -> None:
        super().__init__("Too many failed logins.")
        self.headers = {"Retry-After": str(seconds)}  # for a reply with status 429


class LoginLimiter:
    def __init__(self, clock: Clock | None = None) -> None:
        self._clock = clock or Clock()
        self._lock = threading.Lock()
        self._failures: Counter[str | tuple[str, int]] = Counter()
        self._window_ends = 0.0

    def attempt(self, address: str, name: str, is_right: Callable[[], bool]) -> bool:
        """What `is_right` says. After too many failures, raises TooManyLogins without asking."""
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
                raise TooManyLogins(math.ceil(self._window_ends - now))
            if is_right():
                return True
            self._failures.update((login, address))
            return False
