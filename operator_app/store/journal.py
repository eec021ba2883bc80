"""Events and operators' actions, with repeats folded."""

import logging

from operator_app.core import codec
from operator_app.core.clock import Clock
from operator_app.core.problems import Problem
from operator_app.core.settings.base import TOP
from operator_app.core.states import Actor
from operator_app.store.database import Database
from operator_app.store.messages import cleaned

FOLDED_WITHIN = 20  # lines
FOLDED_FOR = 3600.0  # seconds

_log = logging.getLogger(__name__)


class Journal:
    def __init__(self, database: Database, clock: Clock, local_node: str = TOP) -> None:
        self._local_node = local_node
        self._database = database
        self._clock = clock

    def write(self, event: Problem, about: str = "", actor: Actor = Actor.ENGINE) -> None:
        """`about` names a channel or another part."""
        event, now = cleaned(event), self._clock.now()
        title, packed = event.title(), codec.encode_text(event)
        _log.info("%s%s", f"{about}: " if about else "", title)
        with self._database.write():
            if not self._database.run(
                """UPDATE journal SET count = count + 1, last = ?1, problem = ?2 WHERE id = (
                    SELECT max(id) FROM journal WHERE id > (SELECT max(id) FROM journal) - ?3
                    AND actor = ?4 AND about = ?5 AND title = ?6 AND abs(?1 - last) < ?7
                    AND local_node = ?8)""",
                (now, packed, FOLDED_WITHIN, actor, about, title, FOLDED_FOR, self._local_node),
            ):
                self._database.run(
                    "INSERT INTO journal VALUES (NULL, ?, ?, ?, ?, 1, ?, ?, ?)",
                    (actor, about, packed, title, now, now, self._local_node),
                )
