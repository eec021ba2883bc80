"""What a benchmark reports."""

import statistics
import time
from dataclasses import dataclass


@dataclass
class Figure:
    """One measurement. With a peer, the target is for the ratio; without, for the value itself."""

    work: str
    value: float
    unit: str
    peer: str = ""
    peer_value: float | None = None
    target: float | None = None
    less_is_better: bool = False

    @property
    def ratio(self):
        """How many times better than the peer."""
        if self.peer_value is None:
            return None
        return self.peer_value / self.value if self.less_is_better else self.value / self.peer_value

    @property
    def met(self):
        if self.ratio is not None:
            return self.ratio >= self.target
        return self.value <= self.target if self.less_is_better else self.value >= self.target


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def medians(*measures, runs=3):
    """Each measure's median, with the runs interleaved so that all meet the same noise."""
    rounds = [[measure() for measure in measures] for _ in range(runs)]
    return [statistics.median(column) for column in zip(*rounds, strict=True)]
