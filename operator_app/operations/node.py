"""An open home: what every operation works on."""

import os
from typing import Self

from operator_app.core.problems import Problem
from operator_app.core.settings.root import Settings
from operator_app.core.states import Actor
from operator_app.host.control import EngineLink
from operator_app.host.home import Home
from operator_app.host.secrets import Secrets
from operator_app.store import Store


class Node:
    """Any thread may use it."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.home = store.home
        self.secrets = Secrets(self.home)
        self.engine = EngineLink(self.home)

    @classmethod
    def open(cls, path: str | os.PathLike[str] | None = None) -> Self:
        return cls(Store(Home.at(path)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.engine.close()
        self.store.close()

    @property
    def settings(self) -> Settings:
        return self.store.notes.settings()

    def did(self, action: Problem, about: str = "") -> None:
        """Puts an operator's action into the journal, and lets the engine see what it changed."""
        self.store.journal.write(action, about, Actor.OPERATOR)
        self.engine.wake()
