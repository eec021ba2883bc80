"""Tells an outage from a message that only looks like one."""

import threading

ROUNDS = 2  # times that the other side works in between before a message is at fault


class PoisonDetector:
    """Remembers the messages of one queue on which an outage was met."""

    def __init__(self) -> None:
        self._mutex = threading.Lock()
        self._aside: set[int] = set()  # put aside since the other side last worked
        self._rounds: dict[int, int] = {}

    def accuse(self, message: int, alone: bool) -> bool:
        """True if it is at fault. Otherwise it is to be put aside, so that another key is tried."""
        with self._mutex:
            rounds = self._rounds.pop(message, 0) if alone else -1
            if rounds >= ROUNDS:
                return True
            self._rounds[message] = rounds
        return False

    def put_aside(self, messages: list[int]) -> None:
        """Once their delay is committed, or it could not be ended."""
        with self._mutex:
            self._aside.update(messages)

    @property
    def has_aside(self) -> bool:
        return bool(self._aside)

    def acquit(self, messages: list[int]) -> None:
        if self._rounds:
            for message in messages:
                self._rounds.pop(message, None)

    def other_side_works(self, only_checked: bool) -> tuple[bool, set[int]]:
        """Whether that is to be believed, and the messages to try again.

        A check proves little where several keys fail and none gets through.
        """
        with self._mutex:
            aside, self._aside = self._aside, set()
            believed = not only_checked or len(aside) <= 1
            for message in aside & self._rounds.keys():
                self._rounds[message] += believed
        return believed, aside
