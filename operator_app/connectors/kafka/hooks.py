"""A user's functions that run before and after each partition of a session."""

import threading
import traceback
from types import ModuleType
from typing import Any

from msgspec import Struct

from operator_app.connectors.kafka.causes import HOOK_FAILED, NO_HOOKS
from operator_app.host.home import Home
from operator_app.host.scripts import load_script, summary_of
from operator_app.host.secrets import scrub

BEFORE = "before_partition"
AFTER = "after_partition"


class Partition(Struct, frozen=True):
    """What a hook is given."""

    topic: str
    partition: int
    position: int  # the next offset to read
    first: int
    end: int  # as it was when the session began


class Hooks:
    def __init__(self, home: Home, file: str) -> None:
        self._home = home
        self._file = file
        self._lock = threading.Lock()
        self._module: ModuleType | None = None

    def admit(self, partition: Partition) -> bool:
        return self._call(BEFORE, partition) is not False

    def finish(self, partition: Partition) -> None:
        self._call(AFTER, partition)

    def load(self) -> ModuleType | None:
        with self._lock:
            if self._file and self._module is None:
                module = load_script(self._home, self._file)
                if not (hasattr(module, BEFORE) or hasattr(module, AFTER)):
                    raise NO_HOOKS(file=self._file)
                self._module = module
            return self._module

    def _call(self, name: str, partition: Partition) -> Any:
        hook = getattr(self.load(), name, None)
        try:
            return hook(partition) if hook else None
        except (Exception, SystemExit) as error:
            self._module = None  # so that a corrected file is taken up
            raise HOOK_FAILED(
                hook=name,
                topic=partition.topic,
                partition=partition.partition,
                error=scrub(summary_of(error)),
                detail=scrub(traceback.format_exc()),
            ) from None
