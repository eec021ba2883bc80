"""Reads large files in processes of their own.

The engine's threads then keep their interpreter to themselves, and files are read side by side.
"""

import gc
import multiprocessing
import os
import signal
from collections.abc import Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any

from msgspec import Struct

from operator_app.connectors.commerceml import causes, files, reader
from operator_app.connectors.commerceml.exports import Part
from operator_app.connectors.commerceml.spool import Spool, Spooled
from operator_app.core.problems import Problem, Trouble
from operator_app.host.home import Home

SMALL_BYTES = 2 * 2**20  # read sooner than a process starts
MOST_PROCESSES = 2  # each takes some 50 MB
REPORT_EVERY_BYTES = 2**20


class Reading(Struct):
    name: str
    path: Path
    size: int
    spool: Path | None = None  # without one, only the file's outline is read


def readings_of(home: Home, parts: Sequence[Part], spools: Path | None = None) -> list[Reading]:
    return [
        Reading(
            part.name, files.kept_path(home, part.file), part.size, spools and spools / str(index)
        )
        for index, part in enumerate(parts)
    ]


def read_all(readings: Sequence[Reading], progress: reader.Progress) -> list[Spooled | Problem]:
    """An outcome for each. An exception from `progress` ends the work at once."""
    if sum(reading.size for reading in readings) <= SMALL_BYTES:
        return [_read(reading, progress) for reading in readings]
    outcomes: dict[int, Spooled | Problem] = {}
    context = multiprocessing.get_context("spawn")  # forking a process with threads is unsafe
    workers: dict[Any, Any] = {}
    try:
        for share in _shares(readings):
            ours, theirs = context.Pipe(duplex=False)
            process = context.Process(target=_work, args=(share, theirs), daemon=True)
            with theirs:
                process.start()
            workers[ours] = process
        for message in _messages(workers):
            if isinstance(message, int):
                progress(message)
            else:
                outcomes.update(message)
    finally:
        for pipe, process in workers.items():
            process.kill()
            process.join()
            process.close()
            pipe.close()
    return [outcomes[index] for index in range(len(readings))]


def _shares(readings: Sequence[Reading]) -> list[dict[int, Reading]]:
    count = min(len(readings), os.cpu_count() or 1, MOST_PROCESSES)
    shares: list[dict[int, Reading]] = [{} for _ in range(count)]
    sizes = [0] * count
    for index, reading in sorted(enumerate(readings), key=lambda item: -item[1].size):
        lightest = sizes.index(min(sizes))
        shares[lightest][index] = reading
        sizes[lightest] += reading.size
    return shares


def _messages(workers: dict[Any, Any]) -> Iterator[int | dict[int, Spooled | Problem]]:
    working = list(workers)
    while working:
        pipe: Any
        for pipe in wait(working):
            try:
                message = pipe.recv()
            except (EOFError, OSError):
                workers[pipe].join()
                raise causes.READER_DIED(status=workers[pipe].exitcode) from None
            if isinstance(message, Exception):
                raise message
            if not isinstance(message, int):
                working.remove(pipe)
            yield message


def _work(share: dict[int, Reading], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the engine says when to stop
    gc.set_threshold(200_000)  # rows hold no cycles, and looking for them takes a fifth of the time
    unreported = 0

    def progress(size: int) -> None:
        nonlocal unreported
        unreported += size
        if unreported >= REPORT_EVERY_BYTES:
            pipe.send(unreported)  # fails once the engine is dead, which ends this process too
            unreported = 0

    with suppress(BrokenPipeError):
        try:
            pipe.send({index: _read(reading, progress) for index, reading in share.items()})
        except Exception as error:
            pipe.send(error)


def _read(reading: Reading, progress: reader.Progress) -> Spooled | Problem:
    name, path = reading.name, reading.path
    try:
        if reading.spool is None:
            return Spooled(name, path, reader.read(path, name, None, progress), [])
        with reading.spool.open("wb") as file:
            spool = Spool(name, file)
            outline = reader.read(path, name, spool, progress)
        return Spooled(name, reading.spool, outline, spool.batches)
    except Trouble as trouble:
        return trouble.problem
