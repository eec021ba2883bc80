"""Time, behind an object that tests replace."""

import time


class Clock:
    def now(self) -> float:
        """Unix time: for display and for delays that outlive a process. It may jump."""
        return time.time()

    def steady(self) -> float:
        """Seconds that never go back: for every span within one process."""
        return time.monotonic()
