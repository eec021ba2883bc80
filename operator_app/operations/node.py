"""An open home: what every operation works on."""

import os
from copy import copy
from typing import Self

from operator_app.core.problems import Problem
from operator_app.core.settings.root import Settings
from operator_app.core.states import Actor
from operator_app.host.control import EngineLink
from operator_app.host.home import Home
from operator_app.host.secrets import Secrets
from operator_app.store import Store
from operator_app.store.schema import UpgradeProgress, quietly


class Node:
    """An open home, as one of its nodes sees it: by default, the top-level node.

    Any thread may use it.
    """

    def __init__(self, store: Store) -> None:
        self.store = store
        self.home = store.home
        self.secrets = Secrets(self.home).of_node(store.local_node)
        self.engine = EngineLink(self.home)

    @classmethod
    def open(
        cls, path: str | os.PathLike[str] | None = None, progress: UpgradeProgress = quietly
    ) -> Self:
        """A home of an earlier format is backed up and upgraded first."""
        return cls(Store(Home.at(path), progress=progress))

    def of_node(self, local_node: str) -> Self:
        """The same open home, as another of its nodes sees it."""
        view = copy(self)
        view.store, view.secrets = self.store.of_node(local_node), self.secrets.of_node(local_node)
        return view

    @property
    def local_node(self) -> str:
        return self.store.local_node

    def all_nodes(self) -> list[Self]:
        return [self.of_node(name) for name in self.settings.local_nodes]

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
