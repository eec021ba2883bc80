"""Which times are old enough to purge, by a clock that may be wrong.

Time is believed as far as the steady clock bears it out. The rest, be it a night switched off or a
clock set a year ahead, counts for a small share of the retention at most. The horizon is the lowest
that the clock has read within the last retention of believed time, so all that is younger lies
above it.
"""

import msgspec
from msgspec import Struct, field

from operator_app.core import codec
from operator_app.store import Store

LONGEST_GAP = 0.1  # of the retention
STRETCHES = 50  # to a retention

_NOTE = ("upkeep", "ageing")


class _Stretch(Struct, array_like=True):
    start: float  # in believed time
    end: float
    offset: float  # the least by which the clock was ahead of believed time


class _Log(Struct):
    reading: float
    believed: float = 0.0
    stretches: list[_Stretch] = field(default_factory=list)


class Ageing:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._looked = store.clock.steady()

    def horizon(self, retention: float) -> float:
        """What is stamped below this is older than `retention` seconds. Call it every so often."""
        store = self._store
        now, steady = store.clock.now(), store.clock.steady()
        saved = store.notes.get(*_NOTE)
        log = msgspec.json.decode(saved, type=_Log) if saved else _Log(now)

        seen, limit = steady - self._looked, LONGEST_GAP * retention
        gap = now - log.reading - seen
        # A step back takes away, so a clock that swings to and fro ages nothing.
        believed = log.believed + seen + max(-limit, min(gap, limit))

        stretches = log.stretches
        if not stretches or log.believed - stretches[-1].start > retention / STRETCHES:
            stretches.append(_Stretch(log.believed, log.believed, log.reading - log.believed))
        last = stretches[-1]
        last.start, last.end = min(last.start, believed - seen), max(last.end, believed)
        last.offset = min(last.offset, now - believed)
        oldest = believed - retention
        young = [stretch for stretch in stretches if stretch.end > oldest]

        with store.write(durable=False):
            store.notes.put(_NOTE[0], {_NOTE[1]: codec.encode_text(_Log(now, believed, young))})
        self._looked = steady
        return min([now - retention, *(max(it.start, oldest) + it.offset for it in young)])
